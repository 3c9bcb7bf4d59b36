#pragma once

#include "preprocess/pca.hpp"

namespace velosplit {

/// Above this, a few steps trade a little exactness for time and memory. docs/performance.md lists them.
constexpr Index large_data_cells = 20'000;
/// Above this, a worker cannot hold a matrix of all cells by many genes, so what needs one uses a sample of the cells.
constexpr Index vast_data_cells = 200'000;

/// One list per cell, of its nearest other cells and their distances, nearest first.
using Neighbours = Sparse<float>;

/// Euclidean. Except on large data they are exact, and ties go to the lower index.
Neighbours nearest_neighbours(const Points& points, Index others);

/// For each query, its exact nearest of other points.
Neighbours nearest_among(const Points& queries, const Points& points, Index count);

}  // namespace velosplit
