#pragma once

#include "counts/counts.hpp"

namespace velosplit {

/// One half's counts, with an order of the cells that the other half gave.
struct OrderedHalf {
  GeneCounts counts;
  std::vector<float> depth;
  std::vector<float> time;
};

/// A row for each gene, and in it a value for each step of the order, in molecules at the typical depth.
struct Curves {
  std::vector<std::vector<float>> mean;
  std::vector<std::vector<float>> error;  ///< The standard error.
};

/// Each gene's expression in up to 20 equal steps through some cells. A step has 25 cells or more, so that it gives
/// away no cell's counts.
Curves curves_along(const std::array<OrderedHalf, 2>& halves, const std::vector<Index>& cells);

}  // namespace velosplit
