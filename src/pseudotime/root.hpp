#pragma once

#include <optional>

#include "preprocess/graph.hpp"

namespace velosplit {

/// The cells, ascending, where a walk against the velocities spends most of its time: the top 3%, and at least 10.
std::vector<Index> inferred_root_region(const Graph& velocity_graph);

/// The member nearest to the region's mean; none if the region is empty.
std::optional<Index> central_cell(const Points& scores, std::span<const Index> region);

}  // namespace velosplit
