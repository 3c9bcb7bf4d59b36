#include "split/cell_aware_dispersion.hpp"

namespace velosplit {
namespace {

constexpr Index enough_entries = 2500;

// The expectation is linear in the local mean, so that mean's noise adds no bias. Both sums need only the cells with a
// count. `dense` is all zeros before and after.
VELOSPLIT_KERNEL Pairs pairs_of(const GeneCounts& first, const GeneCounts& second, Index gene, const LocalMeans& means,
                                float* dense) {
  second.each(gene, [&](Index cell, std::uint32_t count) { dense[cell] = static_cast<float>(count); });
  const Index entries = first.start[gene + 1] - first.start[gene];
  const Index spacing = first.width > large_data_cells ? std::max<Index>(1, entries / enough_entries) : 1;
  const double itself = &first == &second ? 1 : 0;
  Pairs pairs;
  for (Index at = first.start[gene]; at < first.start[gene + 1]; at += spacing) {
    const double count = first.value[at];
    pairs.found += count * (dense[first.index[at]] - itself);
    pairs.expected += count * means.at(first.index[at], dense);
  }
  second.each(gene, [&](Index cell, std::uint32_t) { dense[cell] = 0; });
  return pairs;
}

}  // namespace

std::vector<Pairs> molecule_pairs(const GeneCounts& first, const GeneCounts& second, const LocalMeans& means) {
  std::vector<float> dense(first.width);
  std::vector<Pairs> pairs(first.lists());
  for (Index gene = 0; gene < first.lists(); ++gene) pairs[gene] = pairs_of(first, second, gene, means, dense.data());
  return pairs;
}

// E[x (x - 1)] = m^2 (1 + 1 / size) and E[x m] = m^2.
std::vector<float> cell_aware_sizes(const GeneCounts& counts, const LocalMeans& means) {
  std::vector<float> sizes;
  for (const auto [found, expected] : molecule_pairs(counts, counts, means))
    sizes.push_back(found > expected && expected > 0 ? static_cast<float>(expected / (found - expected)) : infinity);
  return sizes;
}

}  // namespace velosplit
