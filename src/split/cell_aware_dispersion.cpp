#include "split/cell_aware_dispersion.hpp"

#include "velocity/gene_block.hpp"

namespace velosplit {

// E[x (x - 1)] = m^2 (1 + 1 / size) and E[x m] = m^2. The second is linear in the local mean, so its noise adds no
// bias.
std::vector<float> cell_aware_sizes(const GeneCounts& counts, const LocalMeans& means) {
  std::vector<float> sizes;
  for (const Panel& x : to_panels(counts)) {
    const Lanes pairs = sum_of(counts.width, [&](Index cell) { return x[cell] * (x[cell] - 1); });
    const Lanes expected = sum_of(counts.width, [&](Index cell) { return x[cell] * means.at(cell, x); });
    const Lanes size = ((pairs > expected) & (expected > 0)) ? expected / (pairs - expected) : splat(infinity);
    for (Index lane = 0; lane < lane_count && sizes.size() < counts.lists(); ++lane) sizes.push_back(size[lane]);
  }
  return sizes;
}

}  // namespace velosplit
