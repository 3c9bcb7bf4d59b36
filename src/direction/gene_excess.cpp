#include "direction/gene_excess.hpp"

#include <numbers>

#include "stats/adjust.hpp"
#include "velocity/steady_state/upper_tail.hpp"

namespace velosplit {
namespace {

constexpr float normal_975 = 1.959964F;
/// Keeps a p-value within what a float holds.
constexpr double least_p = 1e-30;

/// Each cell's residual, less its mean in the twins.
Panels cell_excess(const SlopedBlock& own, const std::vector<SlopedBlock>& twins) {
  Panels excess = residuals(own.block.expression, own.gamma);
  for (const SlopedBlock& twin : twins) {
    const Panels resting = residuals(twin.block.expression, twin.gamma);
    for (std::size_t panel = 0; panel < excess.size(); ++panel) {
      for (std::size_t cell = 0; cell < excess[panel].size(); ++cell)
        excess[panel][cell] -= resting[panel][cell] / static_cast<float>(twins.size());
    }
  }
  return excess;
}

/// Of the difference between the slopes, which the cells highest in Ms set.
Lanes slope_variance(const Panel& excess, const Panel& spliced, const Smoother& smooth) {
  const Panel ms = smooth(spliced);
  const Lanes cut = upper_tail_cut(ms, std::vector<float>(ms.size(), 1));
  const auto in_tail = [&](auto term) {
    return sum_of(smooth.cells(), [&](Index cell) { return ms[cell] >= cut ? term(cell) : Lanes{}; });
  };
  const Lanes level = in_tail([&](Index cell) { return spliced[cell]; });
  return ratio(in_tail([&](Index cell) { return excess[cell] * excess[cell]; }), level * level);
}

}  // namespace

std::vector<std::vector<GroupExcess>> group_excess(const SlopedBlock& own, const std::vector<SlopedBlock>& twins,
                                                   const Neighbours& neighbours, const std::vector<Index>& group,
                                                   Index groups) {
  std::vector<std::vector<Index>> members(groups);
  for (Index cell = 0; cell < group.size(); ++cell) members.at(group[cell]).push_back(cell);
  const Smoother smooth(neighbourhoods(neighbours));
  const Panels excesses = cell_excess(own, twins);
  std::vector<std::vector<GroupExcess>> result(own.block.genes);
  for (Index first = 0; first < own.block.genes; first += lane_count) {
    const Panel& excess = excesses[first / lane_count];
    const Panel& spliced = own.block.expression.spliced[first / lane_count];
    const Lanes of_slope = slope_variance(excess, spliced, smooth);
    for (const std::vector<Index>& cells : members) {
      const auto count = static_cast<float>(cells.size());
      const auto mean_of = [&](auto term) {
        return sum_of(static_cast<Index>(cells.size()), [&](Index at) { return term(cells[at]); }) / count;
      };
      const Lanes centre = mean_of([&](Index cell) { return excess[cell]; });
      const Lanes scatter = mean_of([&](Index cell) { return (excess[cell] - centre) * (excess[cell] - centre); });
      const Lanes level = mean_of([&](Index cell) { return spliced[cell]; });
      // The last term is one molecule in the whole group, for a gene that has none there and so no scatter.
      const Lanes variance = scatter / (count - 1) + of_slope * level * level + 1 / (count * count);
      for (Index lane = 0; lane < std::min(lane_count, own.block.genes - first); ++lane)
        result[first + lane].push_back({centre[lane], std::sqrt(variance[lane])});
    }
  }
  return result;
}

GeneEvidence gene_evidence(const std::vector<std::vector<GroupExcess>>& genes, std::vector<Index> candidates,
                           const Signal& signal) {
  const auto rests = [&](Index group) { return signal.groups.at(group).adjusted_p > significance; };
  if (!std::ranges::all_of(candidates, rests)) std::erase_if(candidates, rests);
  const std::vector<float> blank(genes.size(), missing);
  GeneEvidence found{blank, blank, blank, blank, blank, blank};
  std::vector<Index> tested;
  std::vector<double> p;
  for (Index gene = 0; gene < genes.size(); ++gene) {
    const auto score = [&](Index group) { return std::abs(genes[gene][group].excess) / genes[gene][group].error; };
    const Index group = std::ranges::max(candidates, {}, score);
    if (std::isnan(score(group))) continue;
    const auto [excess, error] = genes[gene][group];
    tested.push_back(gene);
    p.push_back(std::clamp(static_cast<double>(candidates.size()) * std::erfc(score(group) / std::numbers::sqrt2),
                           least_p, 1.0));
    found.group[gene] = static_cast<float>(group);
    found.excess[gene] = excess;
    found.low[gene] = excess - normal_975 * error;
    found.high[gene] = excess + normal_975 * error;
    found.p[gene] = static_cast<float>(p.back());
  }
  const std::vector<double> adjusted = adjusted_p(p);
  for (std::size_t at = 0; at < tested.size(); ++at) {
    const double of_group = signal.groups[static_cast<Index>(found.group[tested[at]])].adjusted_p;
    found.adjusted_p[tested[at]] = static_cast<float>(std::max(adjusted[at], of_group));
  }
  return found;
}

}  // namespace velosplit
