#include "split/cell_aware_dispersion.hpp"

namespace velosplit {
namespace {

constexpr Index enough_entries = 2500;

// E[x (x - 1)] = m^2 (1 + 1 / size) and E[x m] = m^2. The second is linear in the local mean, so its noise adds no
// bias. Both sums need only the cells with a count. `dense` is all zeros before and after.
VELOSPLIT_KERNEL float size_of(const GeneCounts& counts, Index gene, const LocalMeans& means, float* dense) {
  counts.each(gene, [&](Index cell, std::uint32_t count) { dense[cell] = static_cast<float>(count); });
  const Index entries = counts.start[gene + 1] - counts.start[gene];
  const Index spacing = counts.width > large_data_cells ? std::max<Index>(1, entries / enough_entries) : 1;
  double pairs = 0;
  double expected = 0;
  for (Index at = counts.start[gene]; at < counts.start[gene + 1]; at += spacing) {
    const double count = counts.value[at];
    pairs += count * (count - 1);
    expected += count * means.at(counts.index[at], dense);
  }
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
