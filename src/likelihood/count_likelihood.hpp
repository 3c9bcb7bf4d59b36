#pragma once

#include "counts/counts.hpp"
#include "stats/maximise.hpp"

namespace velosplit {

/// The coordinates of the likelihood, each a logarithm. The splicing rate is 1.
namespace coordinate {
enum : std::uint8_t {
  alpha,        ///< The unspliced level at full induction.
  gamma,        ///< The slope u / s at steady state.
  scaling,      ///< How much better unspliced molecules are captured. It sets the loop's width, not its slope.
  switch_time,  ///< In units of the gene's own relaxation time.
  baseline,     ///< The odds of the resting transcription rate against the full one.
  spliced_size,
  unspliced_size,
  /// The odds of each state against resting.
  rising_odds,
  high_odds,
  falling_odds,
  count,
};
}  // namespace coordinate

/// One gene's raw counts as negative binomial draws around a kinetic curve, with each cell's depth as its exposure and
/// its unknown time summed out over a grid. Unlike smoothed values, raw counts are independent between cells.
class CountLikelihood {
 public:
  /// Exposure is a cell's depth over the median depth.
  CountLikelihood(const PerLayer<std::vector<float>>& counts, const PerLayer<std::vector<float>>& exposure);

  /// The log likelihood, and optionally each cell's term of it.
  [[nodiscard]] Slope evaluate(const Vector& at, Vector* by_cell = nullptr) const;

 private:
  /// Cells with one count and, to within 3%, one exposure share their arithmetic.
  struct Kinds {
    Vector exposures;
    Vector count;
    std::vector<Index> exposure;
    std::vector<Index> of_cell;
  };
  class LayerTable;

  static Kinds kinds_of(const std::vector<float>& counts, const std::vector<float>& exposure);

  PerLayer<Kinds> kinds_;
};

}  // namespace velosplit
