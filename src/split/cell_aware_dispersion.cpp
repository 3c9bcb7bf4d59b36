#include "split/cell_aware_dispersion.hpp"

namespace velosplit {
namespace {

// E[x (x - 1)] = m^2 (1 + 1 / size) and E[x m] = m^2. The second is linear in the local mean, so its noise adds no
// bias. Both sums need only the cells with a count. `dense` is all zeros before and after.
VELOSPLIT_KERNEL float size_of(const GeneCounts& counts, Index gene, const LocalMeans& means, float* dense) {
  double pairs = 0;
  counts.each(gene, [&](Index cell, std::uint32_t count) {
    dense[cell] = static_cast<float>(count);
    pairs += static_cast<double>(count) * (count - 1);
  });
  double expected = 0;
  if (pairs > 0) counts.each(gene, [&](Index cell, std::uint32_t) { expected += dense[cell] * means.at(cell, dense); });
  counts.each(gene, [&](Index cell, std::uint32_t) { dense[cell] = 0; });
  return pairs > expected && expected > 0 ? static_cast<float>(expected / (pairs - expected)) : infinity;
}

}  // namespace

std::vector<float> cell_aware_sizes(const GeneCounts& counts, const LocalMeans& means) {
  std::vector<float> dense(counts.width);
  std::vector<float> sizes(counts.lists());
  for (Index gene = 0; gene < counts.lists(); ++gene) sizes[gene] = size_of(counts, gene, means, dense.data());
  return sizes;
}

}  // namespace velosplit
