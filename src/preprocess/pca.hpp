#pragma once

#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

/// Cells in a few dimensions.
struct Points {
  Index dimensions = 0;
  std::vector<float> coordinates;  ///< Cell after cell.

  [[nodiscard]] Index cells() const { return static_cast<Index>(coordinates.size() / dimensions); }
  [[nodiscard]] const float* operator[](Index cell) const { return &coordinates[std::size_t{cell} * dimensions]; }
};

/// Scores on the leading components of the centred, unscaled matrix, which has one list of genes per cell.
/// Each component's largest loading is positive.
Points principal_scores(const Sparse<float>& expression, Index components);
/// Those components themselves, as a point for each gene.
Points principal_loadings(const Sparse<float>& expression, Index components);

/// The scores of another matrix of the same genes, centred on its own means, on the axes that gave `scores`.
Points projected_scores(const Sparse<float>& expression, const Points& scores, const Sparse<float>& other);

}  // namespace velosplit
