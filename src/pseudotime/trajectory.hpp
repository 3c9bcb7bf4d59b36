#pragma once

#include <optional>
#include <string>

#include "pseudotime/group_tree.hpp"

namespace velosplit {

/// All that a trajectory method may use of one fit's cells.
struct FitCells {
  const Points& scores;
  const Neighbours& neighbours;
  const std::vector<Index>& component;  ///< Of the neighbour graph.
  const GroupTree& tree;
  const Graph& velocity_graph;  ///< Empty unless the method needs it.
  Index root = 0;
  std::span<const Index> end_region;  ///< Empty unless the user chose one.

  [[nodiscard]] bool reaches(Index cell) const { return component[cell] == component[root]; }
};

/// Times are missing for the cells that cannot be reached from the root.
struct Trajectory {
  std::vector<float> time;                   ///< From 0 to 1.
  std::vector<std::vector<float>> lineages;  ///< For each lineage of the tree, if the method gives each its own time.
  std::optional<Index> end;
};

/// Throws InputError if these cells give no order.
using TrajectoryMethod = Trajectory (*)(const FitCells&);

TrajectoryMethod trajectory_method(const std::string& name);

}  // namespace velosplit
