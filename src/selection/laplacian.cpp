#include "selection/laplacian.hpp"

namespace velosplit {

Lanes laplacian_scores(const Chain& chain, const Panel& values) {
  const auto cells = static_cast<Index>(values.size());
  // From the likeliest cell's value, so that a constant gene comes out as exactly constant.
  const Lanes origin = values[std::ranges::max_element(chain.stationary) - chain.stationary.begin()];
  const Lanes centre = sum_of(cells, [&](Index cell) { return chain.stationary[cell] * (values[cell] - origin); });
  const Lanes variance = sum_of(cells, [&](Index cell) {
    const Lanes gap = values[cell] - origin - centre;
    return chain.stationary[cell] * gap * gap;
  });
  const Lanes change = sum_of(cells, [&](Index cell) {
    Lanes sum{};
    chain.flow.each(cell, [&](Index other, float chance) {
      const Lanes gap = values[other] - values[cell];
      sum += chance * gap * gap;
    });
    return sum;
  });
  return variance >= 1e-12F ? change / (2 * variance) : splat(missing);
}

std::vector<float> laplacian_scores(const Chain& chain, const GeneCounts& spliced, const std::vector<float>& depth) {
  std::vector<float> scores;
  Panel logged(chain.cells.size());
  for (const Panel& panel : to_panels(spliced, normalising_factors(depth))) {
    for (Index at = 0; at < logged.size(); ++at) {
      for (Index lane = 0; lane < lane_count; ++lane) logged[at][lane] = std::log1p(panel[chain.cells[at]][lane]);
    }
    const Lanes found = laplacian_scores(chain, logged);
    for (Index lane = 0; lane < lane_count; ++lane) scores.push_back(found[lane]);
  }
  scores.resize(spliced.lists());
  return scores;
}

}  // namespace velosplit
