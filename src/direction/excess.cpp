#include "direction/excess.hpp"

#include <functional>

#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr Index most_top_genes = 10;

/// Empty if no twin uses the gene.
std::vector<float> resting_velocity(const std::vector<Velocities>& twins, Index gene, std::size_t cells) {
  std::vector<std::vector<float>> rows;
  for (const Velocities& twin : twins) {
    const auto found = std::ranges::lower_bound(twin.genes, gene);
    if (found == twin.genes.end() || *found != gene) continue;
    const float* first = &twin.values[static_cast<std::size_t>(found - twin.genes.begin()) * cells];
    rows.emplace_back(first, first + cells);
  }
  return rows.empty() ? std::vector<float>() : mean_by_position(rows);
}

}  // namespace

std::vector<float> Excess::values() const {
  std::vector<float> difference(velocity.size());
  std::ranges::transform(velocity, resting, difference.begin(), std::minus());
  return difference;
}

Excess excess_over(const Velocities& fit, const std::vector<Velocities>& twins, const Method& method) {
  if (fit.genes.empty()) return {};
  const auto cells = static_cast<Index>(fit.values.size() / fit.genes.size());
  Excess excess;
  std::vector<Index> rows;
  for (const Index row : method.velocity_genes(fit)) {
    const std::vector<float> resting = resting_velocity(twins, fit.genes[row], cells);
    if (resting.empty()) continue;
    rows.push_back(row);
    excess.genes.push_back(fit.genes[row]);
    excess.resting.insert(excess.resting.end(), resting.begin(), resting.end());
  }
  if (rows.size() < fewest_velocity_genes) return {};
  excess.ms = picked_rows(fit.ms, cells, rows);
  excess.velocity = picked_rows(fit.values, cells, rows);
  return excess;
}

std::vector<Index> top_genes(const Excess& excess) {
  std::vector<Index> rows = sequence(0, static_cast<Index>(excess.genes.size()));
  const std::vector<float> size = mean_squares(excess.values(), static_cast<Index>(rows.size()));
  std::ranges::stable_sort(rows, std::greater(), [&](Index row) { return size[row]; });
  rows.resize(std::min(most_top_genes, divide_up(static_cast<Index>(rows.size()), 10)));
  for (Index& row : rows) row = excess.genes[row];
  return rows;
}

Excess without_genes(const Excess& excess, const std::vector<Index>& genes) {
  std::vector<Index> rows = sequence(0, static_cast<Index>(excess.genes.size()));
  std::erase_if(rows, [&](Index row) { return std::ranges::count(genes, excess.genes[row]) > 0; });
  if (rows.size() < fewest_velocity_genes) return {};
  const auto cells = static_cast<Index>(excess.ms.size() / excess.genes.size());
  Excess kept{{},
              picked_rows(excess.ms, cells, rows),
              picked_rows(excess.velocity, cells, rows),
              picked_rows(excess.resting, cells, rows),
              excess.judged};
  for (const Index row : rows) kept.genes.push_back(excess.genes[row]);
  return kept;
}

}  // namespace velosplit
