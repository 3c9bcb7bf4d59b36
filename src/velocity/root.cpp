#include "velocity/root.hpp"

#include <cmath>
#include <functional>
#include <queue>
#include <utility>

#include "preprocess/smoother.hpp"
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

std::vector<float> backward_occupancy(const Graph& velocity_graph) {
  return damped_occupancy(backward_arrivals(velocity_graph));
}

/// The top cells may lie in several clumps, and the middle of those is in none. So the region grows along the graph
/// from the heaviest one, always by the best cell in reach.
std::vector<Index> top_region(const std::vector<float>& score, const Graph& graph) {
  const auto cells = static_cast<Index>(score.size());
  const Index size = std::min(cells, std::max<Index>(10, cells * 3 / 100));
  std::vector<Index> top = sequence(0, cells);
  std::ranges::stable_sort(top, std::greater(), [&](Index cell) { return score[cell]; });
  top.resize(size);
  const Index peak = std::ranges::max(top, {}, [&, least = score[top.back()]](Index cell) {
    double mass = score[cell];
    graph.each(cell, [&](Index other, float) { mass += score[other] >= least ? score[other] : 0; });
    return mass;
  });

  std::vector<Index> region;
  std::vector<bool> seen(cells);
  seen[peak] = true;
  std::priority_queue<std::pair<float, Index>> in_reach;
  in_reach.emplace(score[peak], peak);
  while (region.size() < size && !in_reach.empty() && in_reach.top().first > 0) {
    region.push_back(in_reach.top().second);
    in_reach.pop();
    graph.each(region.back(), [&](Index other, float) {
      if (!seen[other]) in_reach.emplace(score[other], other);
      seen[other] = true;
    });
  }
  std::ranges::sort(region);
  return region;
}

std::vector<float> local_mean(const Neighbours& neighbours, const std::vector<float>& values) {
  return smooth(Smoother(neighbourhoods(neighbours)).weights(), values);
}

}  // namespace

std::vector<float> damped_occupancy(const Graph& arrivals) {
  std::vector<double> occupancy(arrivals.lists(), 1.0 / arrivals.lists());
  while (step(arrivals, occupancy) > 1e-4) {
  }
  return {occupancy.begin(), occupancy.end()};
}

std::vector<Index> inferred_root_region(const Graph& velocity_graph) {
  return top_region(backward_occupancy(velocity_graph), velocity_graph);
}

std::vector<Index> marker_region(const Sample& sample, const Preprocessed& preprocessed, Index gene) {
  const std::vector<float> factors = normalising_factors(preprocessed.depth.spliced);
  std::vector<float> expression(sample.cells());
  sample.read(Layer::spliced, std::vector{gene}).each(0, [&](Index cell, std::uint32_t count) {
    expression[cell] = static_cast<float>(count) * factors[cell];
  });
  return top_region(local_mean(preprocessed.neighbours, expression), preprocessed.neighbours);
}

std::vector<float> end_scores(const Graph& velocity_graph, const Neighbours& neighbours) {
  return local_mean(neighbours, backward_occupancy(transpose(velocity_graph)));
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
