#include "selection/transitions.hpp"

#include "base/input_error.hpp"
#include "pseudotime/forest.hpp"
#include "stats/summary.hpp"
#include "velocity/velocity_graph.hpp"

namespace velosplit {
namespace {

constexpr int most_steps = 10'000;
constexpr double least_change = 1e-12;

void scale_rows(Graph& graph) {
  for (Index cell = 0; cell < graph.lists(); ++cell) {
    double sum = 0;
    graph.each(cell, [&](Index, float weight) { sum += weight; });
    for (Index at = graph.start[cell]; at < graph.start[cell + 1]; ++at)
      graph.value[at] = static_cast<float>(graph.value[at] / sum);
  }
}

Graph restricted(const Graph& graph, const std::vector<Index>& cells) {
  const auto absent = static_cast<Index>(cells.size());
  std::vector<Index> position(graph.lists(), absent);
  for (Index at = 0; at < cells.size(); ++at) position[cells[at]] = at;
  Graph result{.width = absent};
  for (const Index cell : cells) {
    graph.each(cell, [&](Index other, float weight) {
      if (position[other] != absent && weight > 0) result.push(position[other], weight);
    });
    result.end_list();
  }
  return result;
}

std::vector<Index> largest_part(const Graph& graph, const std::vector<Index>& cells) {
  const std::vector<Index> part = components_of(cell_forest(restricted(graph, cells)));
  std::vector<Index> sizes(cells.size());
  for (const Index own : part) ++sizes[own];
  const auto largest = static_cast<Index>(std::ranges::max_element(sizes) - sizes.begin());
  std::vector<Index> kept;
  for (Index at = 0; at < cells.size(); ++at) {
    if (part[at] == largest) kept.push_back(cells[at]);
  }
  return kept;
}

/// Returns how much probability moved. Staying put a little keeps a periodic walk from swinging for ever.
VELOSPLIT_KERNEL double step(const Graph& arrivals, std::vector<double>& chance) {
  std::vector<double> next(chance.size());
  for (Index cell = 0; cell < next.size(); ++cell) {
    double arrived = 0;
    arrivals.each(cell, [&arrived, now = chance.data()](Index from, float weight) { arrived += weight * now[from]; });
    next[cell] = 0.9 * arrived + 0.1 * chance[cell];
  }
  const double sum = std::accumulate(next.begin(), next.end(), 0.0);
  double moved = 0;
  for (Index cell = 0; cell < next.size(); ++cell) {
    moved += std::abs(next[cell] / sum - chance[cell]);
    chance[cell] = next[cell] / sum;
  }
  return moved;
}

}  // namespace

Graph transition_matrix(const CellVectors& ms, CellVectors velocity, const Neighbours& neighbours) {
  const std::vector<bool> moving = velocity.standardise();
  Graph graph = connectivities(neighbours);
  std::vector<float> sizes;
  for (Index cell = 0; cell < graph.lists(); ++cell) {
    for (Index at = graph.start[cell]; at < graph.start[cell + 1]; ++at) {
      graph.value[at] =
          moving[cell] ? change_correlation(ms[cell], ms[graph.index[at]], velocity[cell], ms.genes()) : 0;
      if (graph.value[at] != 0) sizes.push_back(std::abs(graph.value[at]));
    }
  }
  const float sharpness = sizes.empty() ? 0 : 1 / quantile(sizes, 0.5);
  for (Index cell = 0; cell < graph.lists(); ++cell) {
    const std::span row(graph.value.begin() + graph.start[cell], graph.value.begin() + graph.start[cell + 1]);
    const float highest = std::ranges::max(row);
    for (float& value : row) value = std::exp(sharpness * (value - highest));
  }
  scale_rows(graph);
  return graph;
}

Graph transition_matrix(const Velocities& velocities, const Neighbours& neighbours, const Method& method) {
  const Index cells = neighbours.lists();
  const std::vector<Index> chosen = method.velocity_genes(velocities);
  return transition_matrix(CellVectors(picked_rows(velocities.ms, cells, chosen), cells),
                           CellVectors(picked_rows(velocities.values, cells, chosen), cells), neighbours);
}

Chain chain_among(const Graph& transitions, const std::vector<Index>& cells) {
  Chain chain{.cells = largest_part(transitions, cells)};
  if (chain.cells.size() < 3) throw InputError("The neighbour graph joins fewer than three of these cells.");
  chain.flow = restricted(transitions, chain.cells);
  scale_rows(chain.flow);
  const Graph arrivals = transpose(chain.flow);
  std::vector<double> chance(chain.cells.size(), 1 / static_cast<double>(chain.cells.size()));
  for (int steps = 0; steps < most_steps && !chain.settled; ++steps)
    chain.settled = step(arrivals, chance) <= least_change;
  chain.stationary.assign(chance.begin(), chance.end());
  chain.effective_cells = static_cast<float>(1 / std::inner_product(chance.begin(), chance.end(), chance.begin(), 0.0));
  for (Index cell = 0; cell < chance.size(); ++cell) {
    for (Index at = chain.flow.start[cell]; at < chain.flow.start[cell + 1]; ++at)
      chain.flow.value[at] *= chain.stationary[cell];
  }
  return chain;
}

}  // namespace velosplit
