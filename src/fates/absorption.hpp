#pragma once

#include "preprocess/graph.hpp"
#include "pseudotime/clusters.hpp"

namespace velosplit {

/// For each terminal state and each cell, the chance that a walk from the cell reaches that state before any other.
/// It is missing for a cell that can reach none. There are no rows if walks are trapped elsewhere for so long that
/// the chances cannot be computed.
std::vector<std::vector<float>> absorption_chances(const Graph& transitions, const Nodes& terminals);

}  // namespace velosplit
