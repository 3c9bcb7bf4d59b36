#pragma once

#include "preprocess/graph.hpp"
#include "pseudotime/clusters.hpp"

namespace velosplit {

/// The nodes where walks collect. Walks start from all cells alike, and last 100 steps on average. An end gains at
/// least a quarter more than start in it, and passes on less than half of what it gains.
std::vector<Index> ends_of_walks(const Graph& transitions, const Nodes& nodes);

}  // namespace velosplit
