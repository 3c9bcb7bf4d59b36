#include "velocity/velocity_graph.hpp"

#include <cmath>

namespace velosplit {
namespace {

/// With more cells the graph would take gigabytes, so second steps go only through a cell's nearest few.
constexpr Index most_cells_for_all_steps = 20'000;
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

}  // namespace

float change_correlation(std::span<const Float4> from, std::span<const Float4> to, std::span<const Float4> direction,
                         Index genes) {
  return correlation<false>(from, to, direction, genes);
}

Graph velocity_graph(const CellVectors& ms, CellVectors velocity, const Neighbours& neighbours, bool compare_roots) {
  if (compare_roots) velocity.take_signed_roots();
  const std::vector<bool> moving = velocity.standardise();
  const auto correlate = compare_roots ? correlation<true> : correlation<false>;

  Graph graph{.width = ms.cells()};
  std::vector<Index> last_reached_from(ms.cells(), ms.cells());
  for (Index cell = 0; cell < ms.cells(); ++cell) {
    const auto link = [&](Index other, float) {
      if (last_reached_from[other] == cell) return;
      last_reached_from[other] = cell;
      const float value = correlate(ms[cell], ms[other], velocity[cell], ms.genes());
      if (value != 0) graph.push(other, value);
    };
    if (moving[cell]) {
      last_reached_from[cell] = cell;
      neighbours.each(cell, link);
      Index passed = 0;
      neighbours.each(cell, [&](Index neighbour, float) {
        if (ms.cells() <= most_cells_for_all_steps || passed++ < stepping_stones) neighbours.each(neighbour, link);
      });
    }
    graph.end_list();
  }
  return graph;
}

}  // namespace velosplit
