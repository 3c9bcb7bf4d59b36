#include "pseudotime/root.hpp"

#include <cmath>
#include <functional>
#include <utility>

#include "velocity/velocity_graph.hpp"

namespace velosplit {
namespace {

/// Restarting now and then gives the walk one stationary distribution, whatever traps the graph has.
constexpr double damping = 0.99;

/// For each cell, the chance that a backward step from each cell it points at lands on it.
Graph backward_arrivals(Graph graph) {
  std::vector<double> leaving(graph.lists());
  for (std::size_t at = 0; at < graph.value.size(); ++at) {
    graph.value[at] = std::exp(transition_sharpness * graph.value[at]);
    leaving[graph.index[at]] += graph.value[at];
  }
  for (std::size_t at = 0; at < graph.value.size(); ++at)
    graph.value[at] /= static_cast<float>(leaving[graph.index[at]]);
  return graph;
}

/// Returns how much probability moved.
VELOSPLIT_KERNEL double step(const Graph& arrivals, std::vector<double>& occupancy) {
  std::vector<double> next(occupancy.size());
  double restarting = 1;
  for (Index cell = 0; cell < arrivals.lists(); ++cell) {
    double arrived = 0;
    arrivals.each(cell,
                  [&arrived, now = occupancy.data()](Index from, float chance) { arrived += chance * now[from]; });
    next[cell] = damping * arrived;
    restarting -= next[cell];
  }
  double moved = 0;
  for (std::size_t cell = 0; cell < next.size(); ++cell) {
    next[cell] += restarting / static_cast<double>(next.size());
    moved += std::abs(next[cell] - occupancy[cell]);
  }
  occupancy = std::move(next);
  return moved;
}

}  // namespace

std::vector<Index> inferred_root_region(const Graph& velocity_graph) {
  const Index cells = velocity_graph.lists();
  const Graph arrivals = backward_arrivals(velocity_graph);
  std::vector<double> occupancy(cells, 1.0 / cells);
  while (step(arrivals, occupancy) > 1e-4) {
  }
  std::vector<Index> region = sequence(0, cells);
  std::ranges::stable_sort(region, std::greater(), [&](Index cell) { return occupancy[cell]; });
  region.resize(std::min(cells, std::max<Index>(10, cells * 3 / 100)));
  std::ranges::sort(region);
  return region;
}

std::optional<Index> central_cell(const Points& scores, std::span<const Index> region) {
  if (region.empty()) return std::nullopt;
  std::vector<double> centre(scores.dimensions);
  for (const Index cell : region) {
    for (Index axis = 0; axis < scores.dimensions; ++axis) centre[axis] += scores[cell][axis];
  }
  return std::ranges::min(region, {}, [&](Index cell) {
    double squared = 0;
    for (Index axis = 0; axis < scores.dimensions; ++axis) {
      const double gap = scores[cell][axis] - centre[axis] / static_cast<double>(region.size());
      squared += gap * gap;
    }
    return squared;
  });
}

}  // namespace velosplit
