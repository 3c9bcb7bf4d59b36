#include "preprocess/diffusion.hpp"

#include <cmath>

#include "base/input_error.hpp"
#include "stats/lanczos.hpp"

namespace velosplit {
namespace {

constexpr Index diffusion_components = 10;
constexpr double tolerance = 2e-5;

struct Component {
  std::vector<Index> cells;  ///< The root comes first.
  Graph graph;               ///< Numbered as in `cells`.
};

Component component_of(const Graph& graph, Index root) {
  const Index unseen = graph.lists();
  std::vector<Index> position(graph.lists(), unseen);
  position[root] = 0;
  Component component{{root}, {}};
  for (Index at = 0; at < component.cells.size(); ++at) {
    graph.each(component.cells[at], [&](Index other, float weight) {
      if (weight == 0) return;
      if (position[other] == unseen) {
        position[other] = static_cast<Index>(component.cells.size());
        component.cells.push_back(other);
      }
      component.graph.push(position[other], weight);
    });
    component.graph.end_list();
  }
  component.graph.width = component.graph.lists();
  return component;
}

/// Divides each edge by (the product of its ends' weight sums) to this power.
void divide_by_degrees(Graph& graph, float power) {
  std::vector<float> factor(graph.lists());
  for (Index cell = 0; cell < graph.lists(); ++cell) {
    double degree = 0;
    graph.each(cell, [&](Index, float weight) { degree += weight; });
    factor[cell] = static_cast<float>(std::pow(degree, -power));
  }
  for (Index cell = 0; cell < graph.lists(); ++cell) {
    for (Index at = graph.start[cell]; at < graph.start[cell + 1]; ++at)
      graph.value[at] *= factor[cell] * factor[graph.index[at]];
  }
}

std::vector<float> distances_from(const Eigenpairs& pairs, std::size_t origin) {
  std::vector<float> distance(pairs.vectors[0].size());
  // Within one component only the first eigenvalue is 1. The others keep their full weight however close they come.
  for (Index pair = 0; pair < pairs.values.size(); ++pair) {
    const float value = pairs.values[pair];
    const float weight = pair == 0 ? 1 : value / std::max(1 - value, 1e-6F);
    const Quad& vectors = pairs.vectors[pair / 4];
    for (Index cell = 0; cell < distance.size(); ++cell) {
      const float gap = weight * (vectors[cell][pair % 4] - vectors[origin][pair % 4]);
      distance[cell] += gap * gap;
    }
  }
  const float farthest = std::ranges::max(distance);
  for (float& value : distance) value = std::sqrt(value / farthest);
  return distance;
}

}  // namespace

std::vector<std::vector<float>> diffusion_distances(const Graph& weights, const std::vector<Index>& origins) {
  Component component = component_of(weights, origins[0]);
  Graph& kernel = component.graph;
  const Index cells = kernel.lists();
  if (cells < 3) throw InputError("The graph joins too few cells to the root.");
  divide_by_degrees(kernel, 1);
  divide_by_degrees(kernel, 0.5F);
  const auto apply = [&](const Quad& quad) {
    Quad image(cells);
    for (Index cell = 0; cell < cells; ++cell) image[cell] = list_product(kernel, cell, quad);
    return image;
  };
  const Eigenpairs pairs = largest_eigenpairs(apply, cells, std::min(diffusion_components, cells), tolerance);
  if (!pairs.converged) throw InputError("The diffusion components did not converge.");

  std::vector<std::vector<float>> result(origins.size(), std::vector(weights.lists(), missing));
  for (std::size_t at = 0; at < origins.size(); ++at) {
    const auto origin = std::ranges::find(component.cells, origins[at]);
    if (origin == component.cells.end()) throw InputError("The graph does not join the end to the root.");
    const std::vector<float> distance = distances_from(pairs, origin - component.cells.begin());
    for (Index cell = 0; cell < cells; ++cell) result[at][component.cells[cell]] = distance[cell];
  }
  return result;
}

}  // namespace velosplit
