#include "velocity/velocity_graph.hpp"

#include <cmath>
#include <utility>

namespace velosplit {
namespace {

/// On large data the graph would take gigabytes, so second steps go only through a cell's nearest few.
constexpr Index stepping_stones = 4;

/// `direction` is standardised, so the change needs centring only in its own length.
template <bool CompareRoots>
VELOSPLIT_KERNEL float correlation(std::span<const Float4> from, std::span<const Float4> to,
                                   std::span<const Float4> direction, Index genes) {
  Float4 sum{};
  Float4 squares{};
  Float4 along{};
  for (std::size_t at = 0; at < from.size(); ++at) {
    const Float4 change = CompareRoots ? signed_root(to[at] - from[at]) : to[at] - from[at];
    sum += change;
    squares += change * change;
    along += change * direction[at];
  }
  const float spread = total(squares) - total(sum) * total(sum) / static_cast<float>(genes);
  return spread > 1e-6F * total(squares) ? std::clamp(total(along) / std::sqrt(spread), -1.0F, 1.0F) : 0;
}

/// Only the moving cells have edges. The values are left at 0.
Graph within_two_steps(const Neighbours& neighbours, const std::vector<bool>& moving) {
  const Index cells = neighbours.lists();
  Graph graph{.width = cells};
  std::vector<Index> last_reached_from(cells, cells);
  std::vector<Index> reached(cells + 1);
  for (Index cell = 0; cell < cells; ++cell) {
    Index* next = reached.data();
    const auto link = [&next, cell, from = last_reached_from.data()](Index other, float) {
      *next = other;
      next += static_cast<Index>(std::exchange(from[other], cell) != cell);
    };
    if (moving[cell]) {
      last_reached_from[cell] = cell;
      neighbours.each(cell, link);
      Index passed = 0;
      neighbours.each(cell, [&](Index neighbour, float) {
        if (cells <= large_data_cells || passed++ < stepping_stones) neighbours.each(neighbour, link);
      });
    }
    graph.index.insert(graph.index.end(), reached.data(), next);
    graph.end_list();
  }
  graph.value.resize(graph.index.size());
  return graph;
}

Graph without_zeros(Graph graph) {
  Index kept = 0;
  for (Index cell = 0, at = 0; cell < graph.lists(); ++cell) {
    for (const Index end = graph.start[cell + 1]; at < end; ++at) {
      graph.index[kept] = graph.index[at];
      graph.value[kept] = graph.value[at];
      kept += static_cast<Index>(graph.value[at] != 0);
    }
    graph.start[cell + 1] = kept;
  }
  graph.index.resize(kept);
  graph.value.resize(kept);
  return graph;
}

}  // namespace

float change_correlation(std::span<const Float4> from, std::span<const Float4> to, std::span<const Float4> direction,
                         Index genes) {
  return correlation<false>(from, to, direction, genes);
}

Graph velocity_graph(const CellVectors& ms, CellVectors velocity, const Neighbours& neighbours, bool compare_roots) {
  if (compare_roots) velocity.take_signed_roots();
  const std::vector<bool> moving = velocity.standardise();
  const auto correlate = compare_roots ? correlation<true> : correlation<false>;

  Graph graph = within_two_steps(neighbours, moving);
  for (const Index cell : patchwise_order(neighbours)) {
    for (Index at = graph.start[cell]; at < graph.start[cell + 1]; ++at)
      graph.value[at] = correlate(ms[cell], ms[graph.index[at]], velocity[cell], ms.genes());
  }
  return without_zeros(std::move(graph));
}

}  // namespace velosplit
