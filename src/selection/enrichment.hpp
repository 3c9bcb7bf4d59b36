#pragma once

#include <cstdint>
#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

constexpr double least_p = 1e-10;

struct Enrichment {
  float score = 0;       ///< The running sum's highest point.
  float normalised = 0;  ///< Over the mean score of random sets.
  double p = 0;          ///< One-sided, and no lower than `least_p`.
  Index leading = 0;     ///< How many of the set's first members make up its leading edge.
};

/// Preranked gene set enrichment. `weights` are positive and descend. The sets are all of one size, below the number
/// of genes, and list their members' ranks from 0 in ascending order. A p-value comes from 1,000 random sets or, if
/// few of those reach it, from multilevel splitting.
std::vector<Enrichment> enrich(const std::vector<float>& weights, const std::vector<std::vector<Index>>& sets,
                               std::uint32_t seed);

}  // namespace velosplit
