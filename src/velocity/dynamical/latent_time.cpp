#include "velocity/dynamical/latent_time.hpp"

#include <functional>

#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr std::size_t most_roots = 4;

/// Each gene's time is a cycle, so this cuts it at the root.
void restart_at(std::vector<float>& gene_times, Index cells, Index root) {
  for (std::size_t first = 0; first < gene_times.size(); first += cells) {
    const std::span times(&gene_times[first], cells);
    const float start = times[root];
    const float length = std::ranges::max(times) - start;
    for (float& time : times) time += time >= start ? -start : length;
  }
}

std::vector<float> scaled_to_one(std::vector<float> values, bool from_zero) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  const float floor = from_zero ? lowest : 0;
  for (float& value : values) value = highest > floor ? (value - floor) / (highest - floor) : 0;
  return values;
}

float unevenness(std::vector<float> values) {
  std::ranges::sort(values);
  float sum = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const float gap = values[at] - static_cast<float>(at) / static_cast<float>(values.size() - 1);
    sum += gap * gap;
  }
  return sum;
}

/// Of five low quantiles across genes, the sum of the two that spread the cells most evenly.
std::vector<float> shared_time(const std::vector<float>& gene_times, Index cells) {
  const std::vector<double> probabilities{0.15, 0.2, 0.25, 0.3, 0.35};
  std::vector<std::vector<float>> candidates(probabilities.size());
  std::vector<float> across(gene_times.size() / cells);
  for (Index cell = 0; cell < cells; ++cell) {
    for (std::size_t gene = 0; gene < across.size(); ++gene) across[gene] = gene_times[gene * cells + cell];
    const std::vector<float> found = quantiles(across, probabilities);
    for (std::size_t at = 0; at < found.size(); ++at) candidates[at].push_back(found[at]);
  }
  for (std::vector<float>& candidate : candidates) candidate = scaled_to_one(candidate, false);
  std::ranges::stable_sort(candidates, {}, unevenness);
  return scaled_to_one(mean_by_position({candidates[0], candidates[1]}), false);
}

}  // namespace

std::vector<float> latent_time(std::vector<float> gene_times, const Graph& smoothing, std::vector<Index> root_region) {
  const Index cells = smoothing.lists();
  std::vector<float> sums(cells);
  if (gene_times.empty()) return std::vector(cells, missing);
  for (std::size_t at = 0; at < gene_times.size(); ++at) sums[at % cells] += gene_times[at];
  std::ranges::stable_sort(root_region, {}, [&](Index cell) { return sums[cell]; });
  root_region.resize(std::min(root_region.size(), most_roots));

  std::vector<std::vector<float>> by_root;
  for (const Index root : root_region) {
    restart_at(gene_times, cells, root);
    by_root.push_back(shared_time(gene_times, cells));
  }
  std::vector<float> time = scaled_to_one(mean_by_position(by_root), true);

  // A cell whose time is far from its neighbours' is not believed.
  const std::vector<float> around = smooth(smoothing, time);
  const double scale = std::inner_product(time.begin(), time.end(), around.begin(), 0.0) /
                       std::inner_product(around.begin(), around.end(), around.begin(), 0.0);
  for (Index cell = 0; cell < cells; ++cell) {
    const double agreement = 1 - std::abs(time[cell] - scale * around[cell]);
    if (agreement * agreement < 0.75) time[cell] = 0;
  }
  return scaled_to_one(smooth(smoothing, time), true);
}

}  // namespace velosplit
