#include "pseudotime/paths.hpp"

#include <iterator>
#include <utility>

namespace velosplit {
namespace {

using Edge = std::pair<Index, Index>;

bool holds_ends(const Forest& forest, const Edge& edge) {
  return forest.held[edge.first] != 0 && forest.held[edge.second] != 0;
}

/// The edges of one forest whose ends the other has.
std::vector<Edge> edges_within(const Forest& forest, const Forest& other) {
  std::vector<Edge> edges;
  for (std::size_t at = 0; at < forest.from.size(); ++at) {
    const Edge edge{forest.from[at], forest.to[at]};
    if (holds_ends(other, edge)) edges.push_back(edge);
  }
  return edges;
}

}  // namespace

float edge_jaccard(const Forest& a, const Forest& b) {
  const std::vector<Edge> first = edges_within(a, b);
  const std::vector<Edge> second = edges_within(b, a);
  std::vector<Edge> shared;
  std::ranges::set_intersection(first, second, std::back_inserter(shared));
  const std::size_t all = first.size() + second.size() - shared.size();
  return all == 0 ? missing : static_cast<float>(shared.size()) / static_cast<float>(all);
}

EdgeCounts count_edges(const Forest& reference, const std::vector<Forest>& refits) {
  const std::vector<Edge> own = edges_within(reference, reference);
  std::vector<Edge> all = own;
  for (const Forest& refit : refits) std::ranges::copy(edges_within(refit, refit), std::back_inserter(all));
  std::ranges::sort(all);

  EdgeCounts counts;
  for (auto first = all.begin(), end = first; first != all.end(); first = end) {
    const Edge edge = *first;
    end = std::find_if(first, all.end(), [&](const Edge& next) { return next != edge; });
    const bool in_reference = std::ranges::binary_search(own, edge);
    const auto fits = static_cast<Index>(end - first) - (in_reference ? 1 : 0);
    const auto of = std::ranges::count_if(refits, [&](const Forest& refit) { return holds_ends(refit, edge); });
    counts.from.push_back(edge.first);
    counts.to.push_back(edge.second);
    counts.in_reference.push_back(in_reference ? 1 : 0);
    counts.fits.push_back(fits);
    counts.of.push_back(static_cast<Index>(of));
    counts.frequency.push_back(of == 0 ? missing : static_cast<float>(fits) / static_cast<float>(of));
  }
  return counts;
}

}  // namespace velosplit
