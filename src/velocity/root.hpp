#pragma once

#include <optional>

#include "preprocess/graph.hpp"
#include "preprocess/preprocess.hpp"

namespace velosplit {

/// The share of its time that a walk spends in each cell, if it starts again anywhere after 100 steps on average.
/// A cell's list holds the chances of a step into it.
std::vector<float> damped_occupancy(const Graph& arrivals);

// A root region is one clump of cells with a high score: 3% of them, and at least 10, in ascending order.

/// Where a walk against the velocities spends most of its time.
std::vector<Index> inferred_root_region(const Graph& velocity_graph);

/// Where a gene's smoothed spliced expression is highest. It has no cell whose neighbourhood lacks the gene.
std::vector<Index> marker_region(const Sample& sample, const Preprocessed& preprocessed, Index gene);

/// The time that a walk along the velocities spends in each cell's neighbourhood.
std::vector<float> end_scores(const Graph& velocity_graph, const Neighbours& neighbours);

/// The member nearest to the region's mean; none if the region is empty.
std::optional<Index> central_cell(const Points& scores, std::span<const Index> region);

}  // namespace velosplit
