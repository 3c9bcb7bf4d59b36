#pragma once

#include <string>

#include "pseudotime/trajectory.hpp"

namespace velosplit {

struct OrderingOptions {
  std::string trajectory;
  Nodes nodes;
  bool recluster = false;  ///< Whether `nodes` are only where k-means starts.
  std::vector<Index> root_region;
  bool infer_root = false;  ///< From the velocity graph, in place of the region.
  std::optional<std::vector<Index>> end_region;
  Guidance guidance;
};

/// One pseudotime fit. Failing is a result: it is counted, not thrown.
struct Ordering {
  std::string failure;  ///< If this is not empty, nothing else is set.
  Trajectory trajectory;
  Index root = 0;
  Index components = 0;  ///< Of the neighbour graph.
  Index unreachable = 0;
  GroupTree tree;
  Forest cell_forest;
};

/// Orders the cells from the central cell of the root region. The velocity graph may be empty if nothing needs it.
Ordering order_cells(const Points& scores, const Neighbours& neighbours, const Graph& velocity_graph,
                     const OrderingOptions& options);

struct Subsampling {
  std::uint32_t seed = 0;
  Index refit = 0;
  double fraction = 0;
};

/// Ascending, without replacement.
std::vector<Index> subsample(Index cells, const Subsampling& subsampling);

}  // namespace velosplit
