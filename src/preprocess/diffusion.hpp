#pragma once

#include "preprocess/graph.hpp"

namespace velosplit {

/// For each origin, the distance from it in ten diffusion components of a symmetric graph, scaled to end at 1. Cells
/// that the graph does not join to the first origin are missing. Throws InputError if there are no such components.
std::vector<std::vector<float>> diffusion_distances(const Graph& weights, const std::vector<Index>& origins);

}  // namespace velosplit
