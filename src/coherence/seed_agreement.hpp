#pragma once

#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

/// The test treats cells as independent, which smoothed cells are not.
struct TestedCorrelation {
  float value = 0;
  float log10_p = 0;         ///< Two-sided, and Bonferroni-corrected for the number of pairs.
  bool significant = false;  ///< Positive, with a corrected p-value below 0.05.
};

struct SeedPair {
  Index first = 0;
  Index second = 0;
  TestedCorrelation pearson;
  TestedCorrelation uncentred;
};

/// Compares the cells' coherence between every two seeds.
std::vector<SeedPair> seed_agreement(const std::vector<std::vector<float>>& coherence_by_seed);

}  // namespace velosplit
