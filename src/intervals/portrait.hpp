#pragma once

#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

/// A phase portrait as counts of cells on a coarse grid, from which no cell's own values can be read.
struct BinnedPortrait {
  float spliced_step = 0;
  float unspliced_step = 0;
  /// One entry for each bin that holds cells.
  std::vector<Index> column;
  std::vector<Index> row;
  std::vector<Index> cells;
  std::vector<Index> group;  ///< The commonest in the bin.
};

BinnedPortrait bin_portrait(const std::vector<float>& ms, const std::vector<float>& mu,
                            const std::vector<Index>& groups);

}  // namespace velosplit
