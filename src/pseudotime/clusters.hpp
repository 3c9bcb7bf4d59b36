#pragma once

#include "preprocess/pca.hpp"

namespace velosplit {

/// Cells sorted into the nodes of a tree. A cell whose number is `count` or more belongs to none.
struct Nodes {
  std::vector<Index> of_cell;
  Index count = 0;
};

float squared_distance(const float* a, const float* b, Index dimensions);

/// All cells by their distance from one, which comes first.
std::vector<Index> cells_around(const Points& scores, Index cell);

/// Each node's mean; missing for a node with no cells.
Points centres_of(const Points& scores, const Nodes& nodes);

/// The best of several k-means runs, numbered along the first axis.
Nodes k_means(const Points& scores, Index clusters, std::uint32_t seed);

/// Moves each cell to the node whose centre is nearest.
Nodes by_nearest_centre(const Points& scores, Nodes nodes);

/// Runs k-means from these members, so that each cluster keeps the number that it started with.
Nodes reclustered(const Points& scores, Nodes start);

}  // namespace velosplit
