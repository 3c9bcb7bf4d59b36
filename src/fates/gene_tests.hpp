// One p-value for each gene, from its tests in every half.
#pragma once

#include "fates/association.hpp"

namespace velosplit {

/// Values follow `genes`.
struct GeneTests {
  std::vector<Index> genes;   ///< Those with 20 molecules or more, ascending.
  std::vector<float> effect;  ///< The mean over the halves.
  /// Twice the median over the halves, which is a p-value however they depend on each other.
  std::vector<float> p;
  std::vector<float> adjusted_p;
  std::vector<float> top_share;  ///< Of the halves, those in which its effect is among the 50 largest.
  /// If all counts give both the covariate and the test, as is usual: the share of p-values below 0.05, and the calls.
  float usual_share = 0;
  Index usual_called = 0;
};

// A half that gave no covariates has no rows, and counts as finding nothing.

/// The powers of the rank together. The effect is the multiple correlation.
GeneTests trend_tests(const std::vector<Association>& halves, const Association& whole);

/// One covariate, either way. The effect is the correlation.
GeneTests driver_tests(const std::vector<Association>& halves, const Association& whole, Index covariate);

}  // namespace velosplit
