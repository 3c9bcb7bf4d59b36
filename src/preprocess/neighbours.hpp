#pragma once

#include "preprocess/pca.hpp"

namespace velosplit {

/// One list per cell, of its nearest other cells and their distances, nearest first.
using Neighbours = Sparse<float>;

/// Euclidean. Up to 20,000 cells they are exact, and ties go to the lower index.
Neighbours nearest_neighbours(const Points& points, Index others);

/// For each query, its exact nearest of other points.
Neighbours nearest_among(const Points& queries, const Points& points, Index count);

}  // namespace velosplit
