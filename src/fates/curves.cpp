#include "fates/curves.hpp"

#include <algorithm>
#include <cmath>

#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr Index most_steps = 20;
constexpr Index fewest_cells_in_step = 25;

struct StepSums {
  double depth = 0;
  double depth_squares = 0;
  double count = 0;
  double count_squares = 0;
  double products = 0;
};

}  // namespace

Curves curves_along(const std::array<OrderedHalf, 2>& halves, const std::vector<Index>& cells) {
  std::array<std::vector<Index>, 2> orders{cells, cells};
  Index steps = most_steps;
  for (Index side = 0; side < 2; ++side) {
    const std::vector<float>& time = halves[side].time;
    std::erase_if(orders[side], [&](Index cell) { return std::isnan(time[cell]); });
    std::ranges::stable_sort(orders[side], {}, [&](Index cell) { return time[cell]; });
    steps = std::min(steps, static_cast<Index>(orders[side].size()) / fewest_cells_in_step);
  }
  // One more step takes the cells that are in none.
  std::vector<StepSums> blank(steps + 1);
  std::array<std::vector<Index>, 2> step_of;
  double typical = 0;
  for (Index side = 0; side < 2; ++side) {
    const std::vector<float>& depth = halves[side].depth;
    typical += quantile(depth, 0.5);
    step_of[side].assign(depth.size(), steps);
    for (std::size_t at = 0; at < orders[side].size(); ++at) {
      const Index cell = orders[side][at];
      StepSums& sums = blank[step_of[side][cell] = static_cast<Index>(at * steps / orders[side].size())];
      sums.depth += depth[cell];
      sums.depth_squares += static_cast<double>(depth[cell]) * depth[cell];
    }
  }
  Curves curves;
  for (Index gene = 0; gene < halves[0].counts.lists(); ++gene) {
    std::vector<StepSums> all = blank;
    for (Index side = 0; side < 2; ++side) {
      halves[side].counts.each(gene, [&](Index cell, double count) {
        StepSums& sums = all[step_of[side][cell]];
        sums.count += count;
        sums.count_squares += count * count;
        sums.products += count * halves[side].depth[cell];
      });
    }
    all.pop_back();
    std::vector<float>& mean = curves.mean.emplace_back();
    std::vector<float>& error = curves.error.emplace_back();
    for (const StepSums& sums : all) {
      const double share = sums.count / sums.depth;
      const double residuals = sums.count_squares - 2 * share * sums.products + share * share * sums.depth_squares;
      mean.push_back(static_cast<float>(typical * share));
      error.push_back(static_cast<float>(typical * std::sqrt(std::max(0.0, residuals)) / sums.depth));
    }
  }
  return curves;
}

}  // namespace velosplit
