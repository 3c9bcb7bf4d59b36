#pragma once

#include "preprocess/pca.hpp"

namespace velosplit {

/// One list per cell, of its nearest other cells and their distances, nearest first.
using Neighbours = Sparse<float>;

/// Exact and Euclidean. Ties go to the lower index.
Neighbours nearest_neighbours(const Points& points, Index others);

}  // namespace velosplit
