#pragma once

#include <span>

#include "counts/counts.hpp"
#include "stats/random.hpp"

namespace velosplit {

/// Names one Dirichlet-multinomial split of both layers. A half is never stored: this regenerates it.
struct Split {
  std::uint32_t seed = 0;
  Index replicate = 0;
  /// The negative binomial size of every gene in the file; infinite is Poisson.
  PerLayer<std::vector<float>> size;
};

/// Draws the first half's part of a count: beta-binomial with both shapes size / 2.
class CountSplitter {
 public:
  explicit CountSplitter(double size);

  [[nodiscard]] std::uint32_t first_part(std::uint32_t count, Random random) const;

 private:
  static constexpr std::uint32_t tabulated = 8;

  double size_;
  /// cumulative_[x][a] is the chance that at most a of x molecules go to the first half, out of 2^31.
  std::array<std::array<std::int32_t, tabulated>, tabulated + 1> cumulative_{};
};

/// The first half's part of every entry. `genes` and the cell indices are the file's own, and key the draws.
std::vector<std::uint32_t> first_parts(const GeneCounts& counts, std::span<const Index> genes, Layer layer,
                                       const Split& split);

}  // namespace velosplit
