#pragma once

#include "base/sparse.hpp"

namespace velosplit {

/// The nodes of a tree from its root to each tip.
using Lineages = std::vector<std::vector<Index>>;

/// The tips of a refit's tree that the reference lacks, and the other way round. A path that only stops short is no
/// other branch, so tips are compared on the nodes that both trees reach.
struct BranchChanges {
  std::vector<Index> gained;
  std::vector<Index> lost;
};

BranchChanges branch_changes(const Lineages& reference, const Lineages& refit);

}  // namespace velosplit
