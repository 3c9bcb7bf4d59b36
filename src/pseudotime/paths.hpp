#pragma once

#include "pseudotime/forest.hpp"

namespace velosplit {

/// Shared edges over all edges, on the nodes that both fits have. Missing if neither has an edge there.
float edge_jaccard(const Forest& a, const Forest& b);

/// Every edge of the reference or of a refit, ascending.
struct EdgeCounts {
  std::vector<Index> from;
  std::vector<Index> to;
  std::vector<std::uint8_t> in_reference;
  std::vector<Index> fits;       ///< The refits that hold the edge.
  std::vector<Index> of;         ///< The refits that hold both its ends.
  std::vector<float> frequency;  ///< The first over the second.
};

EdgeCounts count_edges(const Forest& reference, const std::vector<Forest>& refits);

}  // namespace velosplit
