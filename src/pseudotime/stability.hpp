#pragma once

#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

/// A refit against the reference, both ranked among the cells that have a time in both.
struct RankAgreement {
  Index shared = 0;
  float spearman = 0;
  float displacement = 0;  ///< The mean absolute change in normalised rank.
  /// The share of pairs in the same order. A pair tied in one fit counts one half, and one tied in both counts whole.
  float pairwise = 0;
  std::vector<float> rank;  ///< The refit's normalised ranks; missing outside the shared cells.
};

RankAgreement compare_orderings(std::vector<float> reference, std::vector<float> refit);

/// Each cell's 5 to 95% range of normalised rank, over the refits that held it.
struct RankIntervals {
  std::vector<float> low;
  std::vector<float> high;
  std::vector<Index> refits;
};

RankIntervals rank_intervals(const std::vector<std::vector<float>>& ranks, Index cells);

}  // namespace velosplit
