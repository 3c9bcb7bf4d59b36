#include "pseudotime/forest.hpp"

#include <utility>

#include "base/simd.hpp"

namespace velosplit {
namespace {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(sequence(0, static_cast<Index>(size))) {}

  Index find(Index node) {
    while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
    return node;
  }

  /// Returns whether they were apart.
  bool join(Index a, Index b) {
    const Index first = find(a);
    const Index second = find(b);
    parent_[std::max(first, second)] = std::min(first, second);
    return first != second;
  }

 private:
  std::vector<Index> parent_;
};

}  // namespace

Forest spanning_forest(std::vector<std::uint8_t> held, const std::vector<Link>& links) {
  DisjointSets sets(held.size());
  std::vector<std::pair<Index, Index>> edges;
  for (const Link& link : links) {
    if (sets.join(link.from, link.to)) edges.emplace_back(std::minmax(link.from, link.to));
  }
  std::ranges::sort(edges);
  Forest forest{.held = std::move(held)};
  for (const auto& [from, to] : edges) {
    forest.from.push_back(from);
    forest.to.push_back(to);
  }
  return forest;
}

Forest cell_forest(const Neighbours& neighbours) {
  // Boruvka's rounds, in which each part takes its shortest link outwards, spare a sort of all the links.
  DisjointSets sets(neighbours.lists());
  std::vector<Link> links;
  for (bool joined = true; joined;) {
    std::vector<Index> part(neighbours.lists());
    for (Index cell = 0; cell < part.size(); ++cell) part[cell] = sets.find(cell);
    std::vector<Link> shortest(part.size(), {infinity, 0, 0});
    for (Index cell = 0; cell < part.size(); ++cell) {
      neighbours.each(cell, [&](Index other, float distance) {
        if (part[cell] == part[other]) return;
        const Link link{distance, std::min(cell, other), std::max(cell, other)};
        for (const Index end : {part[cell], part[other]}) {
          if (link < shortest[end]) shortest[end] = link;
        }
      });
    }
    const std::size_t before = links.size();
    std::ranges::copy_if(shortest, std::back_inserter(links), [&](Link link) { return sets.join(link.from, link.to); });
    joined = links.size() > before;
  }
  return spanning_forest(std::vector<std::uint8_t>(neighbours.lists(), 1), links);
}

std::vector<Index> components_of(const Forest& forest) {
  DisjointSets sets(forest.held.size());
  for (std::size_t edge = 0; edge < forest.from.size(); ++edge) sets.join(forest.from[edge], forest.to[edge]);
  std::vector<Index> component(forest.held.size());
  for (Index node = 0; node < component.size(); ++node) component[node] = sets.find(node);
  return component;
}

}  // namespace velosplit
