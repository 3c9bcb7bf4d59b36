#include "pseudotime/group_tree.hpp"

#include <map>
#include <set>
#include <utility>

namespace velosplit {
namespace {

/// For each pair of nodes, whether a cell of one lists a cell of the other.
std::vector<bool> touching_pairs(const Neighbours& neighbours, const Nodes& nodes) {
  std::vector<bool> touching(std::size_t{nodes.count} * nodes.count);
  for (Index cell = 0; cell < neighbours.lists(); ++cell) {
    neighbours.each(cell, [&](Index other, float) {
      const auto [low, high] = std::minmax(nodes.of_cell[cell], nodes.of_cell[other]);
      if (high < nodes.count) touching[low * nodes.count + high] = true;
    });
  }
  return touching;
}

/// The component that holds most of each node's cells, so that a few stray labels cannot join two clouds.
/// The root's own node lies where the root does.
std::map<Index, Index> home_components(const std::vector<Index>& component, const Nodes& nodes, Index root_cell) {
  std::map<std::pair<Index, Index>, Index> cells;
  for (Index cell = 0; cell < component.size(); ++cell) ++cells[{nodes.of_cell[cell], component[cell]}];
  std::map<Index, Index> home;
  std::vector<Index> most(nodes.count);
  for (const auto& [place, count] : cells) {
    const auto [node, where] = place;
    if (node >= nodes.count || count <= most[node]) continue;
    most[node] = count;
    home[node] = where;
  }
  if (nodes.of_cell[root_cell] < nodes.count) home[nodes.of_cell[root_cell]] = component[root_cell];
  return home;
}

/// For each node and each other, the variance of the first's cells along the line between their centres, times the
/// square of that line's length.
std::vector<double> spreads_towards(const Points& scores, const Nodes& nodes, const Points& centres) {
  std::vector<double> spread(std::size_t{nodes.count} * nodes.count);
  std::vector<double> members(nodes.count);
  for (Index cell = 0; cell < scores.cells(); ++cell) {
    const Index own = nodes.of_cell[cell];
    if (own >= nodes.count) continue;
    ++members[own];
    for (Index other = 0; other < nodes.count; ++other) {
      float along = 0;
      for (Index axis = 0; axis < scores.dimensions; ++axis)
        along += (scores[cell][axis] - centres[own][axis]) * (centres[other][axis] - centres[own][axis]);
      spread[own * nodes.count + other] += along * along;
    }
  }
  for (std::size_t at = 0; at < spread.size(); ++at) spread[at] /= std::max(1.0, members[at / nodes.count]);
  return spread;
}

Forest joined_centres(const Points& centres, const std::map<Index, Index>& home, const std::vector<double>& spread,
                      const std::vector<bool>& touching) {
  std::vector<std::uint8_t> held(centres.cells());
  std::vector<Link> links;
  for (const auto& [from, here] : home) {
    held[from] = 1;
    for (const auto& [to, there] : home) {
      if (from >= to || here != there) continue;
      const double squared = squared_distance(centres[from], centres[to], centres.dimensions);
      const double both = spread[from * held.size() + to] + spread[to * held.size() + from];
      links.push_back({both > 0 ? static_cast<float>(squared * squared / both) : infinity, from, to});
    }
  }
  std::ranges::sort(links, std::less());
  std::ranges::stable_partition(links, [&](const Link& link) { return touching[link.from * held.size() + link.to]; });
  return spanning_forest(std::move(held), links);
}

std::vector<std::vector<Index>> lineages_from(const Forest& forest, Index root) {
  std::vector<std::vector<Index>> lineages;
  std::vector<std::vector<Index>> growing{{root}};
  while (!growing.empty()) {
    const std::vector<Index> path = std::move(growing.back());
    growing.pop_back();
    const std::size_t waiting = growing.size();
    for (std::size_t edge = 0; edge < forest.from.size(); ++edge) {
      if (forest.from[edge] != path.back() && forest.to[edge] != path.back()) continue;
      const Index next = forest.from[edge] + forest.to[edge] - path.back();
      if (std::ranges::find(path, next) == path.end()) growing.emplace_back(path).push_back(next);
    }
    if (growing.size() == waiting && path.size() > 1) lineages.push_back(path);
  }
  std::ranges::sort(lineages, {}, [](const std::vector<Index>& path) { return path.back(); });
  return lineages;
}

}  // namespace

GroupTree group_tree(const Points& scores, const Neighbours& neighbours, const std::vector<Index>& component,
                     const Nodes& nodes, Index root_cell, const std::vector<Index>& root_region) {
  GroupTree tree{.centres = centres_of(scores, nodes), .node = nodes.of_cell};
  const std::map<Index, Index> home = home_components(component, nodes, root_cell);
  tree.forest = joined_centres(tree.centres, home, spreads_towards(scores, nodes, tree.centres),
                               touching_pairs(neighbours, nodes));
  std::set<Index> reached;
  for (const auto& [node, where] : home) {
    if (where == component[root_cell]) reached.insert(node);
  }
  if (reached.empty()) {
    tree.root = nodes.count;
    return tree;
  }
  for (Index cell = 0; cell < component.size(); ++cell) {
    if (component[cell] != component[root_cell] || reached.contains(tree.node[cell])) continue;
    tree.node[cell] = std::ranges::min(
        reached, {}, [&](Index node) { return squared_distance(scores[cell], tree.centres[node], scores.dimensions); });
  }
  std::vector<Index> in_region(nodes.count);
  for (const Index cell : root_region) {
    if (component[cell] == component[root_cell]) ++in_region[tree.node[cell]];
  }
  tree.root = static_cast<Index>(std::ranges::max_element(in_region) - in_region.begin());
  tree.lineages = lineages_from(tree.forest, tree.root);
  return tree;
}

}  // namespace velosplit
