#pragma once

#include "pseudotime/clusters.hpp"
#include "pseudotime/forest.hpp"

namespace velosplit {

/// What the velocities say of a tree. Both are empty for a tree of adjacency alone.
struct Guidance {
  std::vector<Index> tips;
  std::vector<std::vector<Index>> sources;  ///< For each node, those that flow into it.
};

/// What speaks against one edge of a tree.
struct EdgeDoubt {
  bool crosses_gap = false;  ///< One of its groups has under five cells with a neighbour in the other.
  std::vector<Index> rival;  ///< The ends of a link that could take its place and is at most a fifth longer, if any is.
};

/// A minimum spanning forest over the centres of groups of cells, seen from a root.
struct GroupTree {
  Points centres;
  Forest forest;
  std::vector<EdgeDoubt> doubts;  ///< For each edge of the forest.
  /// Each cell's node. A cell that has none, or whose own is cut off from the root, takes the nearest that is not.
  std::vector<Index> node;
  Index root = 0;                            ///< The commonest node of the root region.
  std::vector<std::vector<Index>> lineages;  ///< The nodes from the root to each tip, in the order of the tips.
};

/// A link's length is the distance between two centres over the groups' spread along it, since parallel branches can
/// lie closer together than the stages of one. Groups that the neighbour graph links are joined before any others, so
/// that no edge jumps a gap that the cells go round. Groups in separate `component`s of the graph are never joined.
/// Before all that, each node is joined to its nearest source. A tip, unless it is the root's node, has one edge.
GroupTree group_tree(const Points& scores, const Neighbours& neighbours, const std::vector<Index>& component,
                     const Nodes& nodes, Index root_cell, const std::vector<Index>& root_region, Guidance guidance);

}  // namespace velosplit
