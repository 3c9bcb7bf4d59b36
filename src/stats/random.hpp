#pragma once

#include <cstdint>
#include <span>

#include "base/sparse.hpp"

namespace velosplit {

/// A bijection on 64 bits that spreads every input bit over the output (the SplitMix64 finaliser).
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31U);
}

/// Keeps the draws of different stages apart. The numbers are part of every result: append, never reorder.
enum class Purpose : std::uint8_t {
  split,
  shuffle,
  bootstrap,
  subsample,
  eigensolver,
  simulated_genes,
  simulated_cells,
  simulated_counts,
  umap,
  simulated_donors,
  clusters,
  rounding,
  controls,
  enrichment,
  flow_null,
  simulated_batches,
  training,
  neighbours,
  twin,
  conditions,
  dilution,
};

/// A counter-based stream: its draws depend only on the keys that named it, never on what else was drawn.
class Random {
 public:
  Random(std::uint32_t seed, Purpose purpose)
      : state_(scramble((std::uint64_t{seed} << 8U) + static_cast<std::uint64_t>(purpose) + step)) {}

  /// The independent sub-stream with this key.
  [[nodiscard]] Random at(std::uint64_t key) const { return Random(scramble(state_ ^ ((key + 1) * key_step))); }

  std::uint64_t bits() { return scramble(state_ += step); }

  /// In (0, 1).
  double uniform() { return (static_cast<double>(static_cast<std::int64_t>(bits() >> 12U)) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  Index below(Index limit) { return static_cast<Index>(uniform() * limit); }

  double normal();
  double gamma(double shape);
  /// Exact for shapes so small that the gamma draws themselves underflow.
  double beta(double a, double b);
  std::uint32_t binomial(std::uint32_t trials, double probability);
  std::uint32_t poisson(double mean);
  /// Variance mean + mean^2 / size; an infinite size is Poisson.
  std::uint32_t negative_binomial(double mean, double size);
  void shuffle(std::span<Index> values);

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15ULL;
  static constexpr std::uint64_t key_step = 0xd1342543de82ef95ULL;

  explicit Random(std::uint64_t state) : state_(state) {}
  double log_gamma(double shape);

  std::uint64_t state_;
};

}  // namespace velosplit
