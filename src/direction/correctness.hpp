#pragma once

#include "preprocess/neighbours.hpp"

namespace velosplit {

/// Cross-boundary direction correctness (Qiao and Huang 2021), from each time point to the next. For a cell with
/// neighbours at the next time point, it is the mean cosine on the map between its arrow and the way to each of them;
/// a pair's value is the mean over those cells, and missing if there are none. Cells at `points` or later have no time.
std::vector<float> direction_correctness(const Points& arrows, const Points& map, const Neighbours& neighbours,
                                         const std::vector<Index>& point, Index points);

}  // namespace velosplit
