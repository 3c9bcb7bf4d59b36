#include "intervals/sensitivity.hpp"

#include <functional>

namespace velosplit {
namespace {

constexpr std::size_t candidates_per_kind = 15;
/// A slope is fitted on the top 5% of the cells, so fewer than this leave it to one.
constexpr std::size_t fewest_cells = 20;

}  // namespace

float slope_on(const GeneBlock& gene, const GeneFlags& used, const Graph& neighbourhoods, const GeneMethod& method,
               const std::vector<Index>& cells) {
  if (cells.size() < fewest_cells) return missing;
  std::vector<float> times(neighbourhoods.lists());
  for (const Index cell : cells) times.at(cell) = 1;
  return method.fit(gene, Draw(Smoother(neighbourhoods), times), &used).slopes.gamma[0];
}

std::vector<Index> leverage_candidates(const GeneBlock& gene, const Graph& neighbourhoods, float gamma) {
  const Panel own_residual = residuals(gene.expression, {gamma})[0];
  const Panel ms = Smoother(neighbourhoods)(gene.expression.spliced[0]);
  std::vector<Index> found;
  // A residual acts through the smoothed level in the first moments, and through the cell's own in the second.
  for (const Panel* level : {&ms, gene.expression.spliced.data()}) {
    std::vector<Index> cells = sequence(0, neighbourhoods.lists());
    std::ranges::stable_sort(cells, std::greater(),
                             [&](Index cell) { return std::abs(own_residual[cell][0]) * (*level)[cell][0]; });
    cells.resize(std::min(cells.size(), candidates_per_kind));
    found.insert(found.end(), cells.begin(), cells.end());
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

std::vector<Index> by_influence(const std::vector<Index>& cells, const std::vector<float>& slopes_without,
                                float gamma) {
  std::vector<Index> order = sequence(0, static_cast<Index>(cells.size()));
  std::ranges::stable_sort(order, std::greater(), [&](Index at) {
    // A fit that fails without a cell depends on it most of all.
    return std::isnan(slopes_without[at]) ? HUGE_VAL : std::abs(static_cast<double>(slopes_without[at]) - gamma);
  });
  for (Index& at : order) at = cells[at];
  return order;
}

}  // namespace velosplit
