#include "pseudotime/group_tree.hpp"

#include <map>
#include <set>
#include <utility>

namespace velosplit {
namespace {

/// In squared lengths.
constexpr float close_rival = 1.2F * 1.2F;

struct Candidate : Link {
  Index contact = 0;  ///< The cells with a neighbour in the other node, on the side that has fewer.
  /// Links are taken in this order before any other. A tip's come late, so that no path can run through it.
  enum Turn : std::uint8_t { from_source, between_others, tip_from_source, into_tip } turn = between_others;

  /// Of links that compete by length alone.
  [[nodiscard]] std::pair<Turn, bool> kind() const { return {turn, contact == 0}; }
};

/// For each node and each other, how many of the first's cells are neighbours of the second's, either way round.
std::vector<Index> contacts_of(const Neighbours& neighbours, const Nodes& nodes) {
  std::vector<bool> borders(std::size_t{neighbours.lists()} * nodes.count);
  std::vector<Index> contacts(std::size_t{nodes.count} * nodes.count);
  const auto note = [&](Index cell, Index node) {
    if (!borders[cell * nodes.count + node]) ++contacts[nodes.of_cell[cell] * nodes.count + node];
    borders[cell * nodes.count + node] = true;
  };
  for (Index cell = 0; cell < neighbours.lists(); ++cell) {
    neighbours.each(cell, [&, own = nodes.of_cell[cell]](Index other, float) {
      if (own == nodes.of_cell[other] || std::max(own, nodes.of_cell[other]) >= nodes.count) return;
      note(cell, nodes.of_cell[other]);
      note(other, own);
    });
  }
  return contacts;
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

/// The best first.
std::vector<Candidate> candidates_of(const Points& centres, const std::map<Index, Index>& home,
                                     const std::vector<double>& spread, const std::vector<Index>& contacts) {
  std::vector<Candidate> links;
  for (const auto& [from, here] : home) {
    for (const auto& [to, there] : home) {
      if (from >= to || here != there) continue;
      const Index forth = from * centres.cells() + to;
      const Index back = to * centres.cells() + from;
      const double squared = squared_distance(centres[from], centres[to], centres.dimensions);
      const double both = spread[forth] + spread[back];
      links.push_back({{both > 0 ? static_cast<float>(squared * squared / both) : infinity, from, to},
                       std::min(contacts[forth], contacts[back])});
    }
  }
  std::ranges::sort(links, {}, [](const Link& link) { return link; });
  std::ranges::stable_sort(links, {}, &Candidate::kind);
  return links;
}

std::vector<Candidate> guided(std::vector<Candidate> links, const Guidance& guidance) {
  const auto is_tip = [&](Index node) { return std::ranges::count(guidance.tips, node) > 0; };
  std::erase_if(links, [&](const Link& link) { return is_tip(link.from) && is_tip(link.to); });
  for (Candidate& link : links) {
    if (is_tip(link.from) || is_tip(link.to)) link.turn = Candidate::into_tip;
  }
  for (Index node = 0; node < guidance.sources.size(); ++node) {
    const auto nearest = std::ranges::find_if(links, [&](const Link& link) {
      const Index other = link.from + link.to - node;
      return (link.from == node || link.to == node) && !is_tip(other) &&
             std::ranges::count(guidance.sources[node], other) > 0;
    });
    if (nearest != links.end()) nearest->turn = is_tip(node) ? Candidate::tip_from_source : Candidate::from_source;
  }
  std::ranges::stable_sort(links, {}, &Candidate::kind);
  return links;
}

/// An edge's rival is the link that the tree takes if it cannot have that edge.
std::vector<EdgeDoubt> doubts_of(const Forest& forest, const std::vector<Candidate>& links) {
  std::vector<EdgeDoubt> doubts;
  for (std::size_t edge = 0; edge < forest.from.size(); ++edge) {
    Forest cut = forest;
    cut.to[edge] = cut.from[edge];
    const std::vector<Index> part = components_of(cut);
    const auto is_own = [&](const Link& link) { return link.from == forest.from[edge] && link.to == forest.to[edge]; };
    const Candidate own = *std::ranges::find_if(links, is_own);
    const auto rival = std::ranges::find_if(links, [&](const Candidate& link) {
      return !is_own(link) && std::minmax(part[link.from], part[link.to]) == std::minmax(part[own.from], part[own.to]);
    });
    EdgeDoubt& doubt = doubts.emplace_back(EdgeDoubt{own.contact < fewest_on_a_side});
    if (rival != links.end() && rival->kind() == own.kind() && rival->length <= close_rival * own.length)
      doubt.rival = {rival->from, rival->to};
  }
  return doubts;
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
                     const Nodes& nodes, Index root_cell, const std::vector<Index>& root_region, Guidance guidance) {
  GroupTree tree{.centres = centres_of(scores, nodes), .node = nodes.of_cell, .root = nodes.count};
  const std::map<Index, Index> home = home_components(component, nodes, root_cell);
  std::vector<std::uint8_t> held(nodes.count);
  std::set<Index> reached;
  for (const auto& [node, where] : home) {
    held[node] = 1;
    if (where == component[root_cell]) reached.insert(node);
  }
  if (!reached.empty()) {
    for (Index cell = 0; cell < component.size(); ++cell) {
      if (component[cell] != component[root_cell] || reached.contains(tree.node[cell])) continue;
      tree.node[cell] = std::ranges::min(reached, {}, [&](Index node) {
        return squared_distance(scores[cell], tree.centres[node], scores.dimensions);
      });
    }
    std::vector<Index> in_region(nodes.count);
    for (const Index cell : root_region) {
      if (component[cell] == component[root_cell]) ++in_region[tree.node[cell]];
    }
    tree.root = static_cast<Index>(std::ranges::max_element(in_region) - in_region.begin());
  }
  std::erase(guidance.tips, tree.root);
  const std::vector<Candidate> links = guided(
      candidates_of(tree.centres, home, spreads_towards(scores, nodes, tree.centres), contacts_of(neighbours, nodes)),
      guidance);
  tree.forest = spanning_forest(std::move(held), {links.begin(), links.end()});
  tree.doubts = doubts_of(tree.forest, links);
  tree.lineages = lineages_from(tree.forest, tree.root);
  return tree;
}

}  // namespace velosplit
