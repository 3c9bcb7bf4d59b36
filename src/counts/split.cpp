#include "counts/split.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd.hpp"

namespace velosplit {
namespace {

/// Beyond this the split is binomial to within rounding, and the urn's arithmetic stays finite.
constexpr double poisson_size = 1e12;
/// Above this a beta draw and a binomial draw are quicker than placing molecules one by one.
constexpr std::uint32_t most_placed_singly = 400;

VELOSPLIT_KERNEL void split_gene(const GeneCounts& counts, Index list, const CountSplitter& splitter, Random stream,
                                 std::uint32_t* parts) {
  counts.each(list, [&](Index cell, std::uint32_t count) { *parts++ = splitter.first_part(count, stream.at(cell)); });
}

}  // namespace

// Polya's urn: with a of k molecules in the first half, the next joins them with chance (size / 2 + a) / (size + k).
CountSplitter::CountSplitter(double size) : size_(std::min(size, poisson_size)) {
  constexpr double certain = std::numeric_limits<std::int32_t>::max();
  cumulative_[0].fill(static_cast<std::int32_t>(certain));
  std::array<double, tabulated + 1> chance{1};
  for (std::uint32_t placed = 0; placed < tabulated; ++placed) {
    for (std::uint32_t first = placed + 1; first-- > 0;) {
      const double moved = chance[first] * (size_ / 2 + first) / (size_ + placed);
      chance[first + 1] += moved;
      chance[first] -= moved;
    }
    double sum = 0;
    for (std::uint32_t first = 0; first < tabulated; ++first) {
      sum += chance[first];
      cumulative_[placed + 1][first] =
          static_cast<std::int32_t>(first <= placed ? std::min(1.0, sum) * certain : certain);
    }
  }
}

std::uint32_t CountSplitter::first_part(std::uint32_t count, Random random) const {
  if (count > most_placed_singly) return random.binomial(count, random.beta(size_ / 2, size_ / 2));

  const auto draw = static_cast<std::int32_t>(random.bits() >> 33U);
  const auto [low, high] = __builtin_bit_cast(std::array<Int4, 2>, cumulative_[std::min(count, tabulated)]);
  const Int4 passed = (draw > low) + (draw > high);
  std::int32_t first = -(passed[0] + passed[1] + passed[2] + passed[3]);
  for (std::uint32_t placed = tabulated; placed < count; ++placed) {
    first += random.uniform() * (size_ + placed) - size_ / 2 < first ? 1 : 0;
  }
  return static_cast<std::uint32_t>(first);
}

std::vector<std::uint32_t> first_parts(const GeneCounts& counts, std::span<const Index> genes, Layer layer,
                                       const Split& split) {
  const Random streams = Random(split.seed, Purpose::split).at(split.replicate).at(static_cast<Index>(layer));
  std::vector<std::uint32_t> parts(counts.value.size());
  for (Index list = 0; list < counts.lists(); ++list) {
    if (counts.start[list] == counts.start[list + 1]) continue;
    split_gene(counts, list, CountSplitter(split.size[layer].at(genes[list])), streams.at(genes[list]),
               &parts[counts.start[list]]);
  }
  return parts;
}

}  // namespace velosplit
