#include "pseudotime/branches.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace velosplit {
namespace {

bool holds(const std::vector<Index>& nodes, Index node) { return std::ranges::find(nodes, node) != nodes.end(); }

bool reaches(const Lineages& tree, Index node) {
  return std::ranges::any_of(tree, [&](const std::vector<Index>& path) { return holds(path, node); });
}

/// The nodes with one link, the root included, once the tree is cut down to the nodes that `within` reaches.
std::vector<Index> tips(Lineages tree, const Lineages& within) {
  std::vector<Index> nodes;
  std::map<Index, std::set<Index>> links;
  for (std::vector<Index>& path : tree) {
    std::erase_if(path, [&](Index node) { return !reaches(within, node); });
    for (std::size_t at = 0; at < path.size(); ++at) {
      if (!holds(nodes, path[at])) nodes.push_back(path[at]);
      if (at > 0) links[path[at]].insert(path[at - 1]);
      if (at + 1 < path.size()) links[path[at]].insert(path[at + 1]);
    }
  }
  std::erase_if(nodes, [&](Index node) { return links[node].size() != 1; });
  return nodes;
}

std::vector<Index> tips_only_in(const Lineages& own, const Lineages& other) {
  const std::vector<Index> all = tips(own, own);
  const std::vector<Index> others = tips(other, own);
  std::vector<Index> found = tips(own, other);
  const bool branches_beyond = all.size() > std::max<std::size_t>(2, found.size());
  std::erase_if(found, [&](Index tip) { return holds(others, tip); });
  for (const Index tip : all) {
    if (branches_beyond && !reaches(other, tip)) found.push_back(tip);
  }
  return found;
}

}  // namespace

BranchChanges branch_changes(const Lineages& reference, const Lineages& refit) {
  return {tips_only_in(refit, reference), tips_only_in(reference, refit)};
}

}  // namespace velosplit
