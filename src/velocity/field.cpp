#include "velocity/field.hpp"

#include "stats/summary.hpp"
#include "velocity/local_coherence.hpp"
#include "velocity/root.hpp"
#include "velocity/velocity_graph.hpp"

namespace velosplit {
namespace {

std::vector<Index> directing_genes(const Velocities& velocities, const Method& method) {
  const std::vector<Index> chosen = method.velocity_genes(velocities);
  return chosen.size() < fewest_velocity_genes ? std::vector<Index>() : chosen;
}

}  // namespace

Points arrows_of(std::span<const float> ms, std::span<const float> velocity, const Neighbours& neighbours,
                 const Points& map, const Method& method) {
  const Index cells = neighbours.lists();
  return embedded_arrows(
      velocity_graph(CellVectors(ms, cells), CellVectors(velocity, cells), neighbours, method.compares_roots()), map);
}

Graph velocity_graph_of(const Velocities& velocities, const Neighbours& neighbours, const Method& method) {
  const Index cells = neighbours.lists();
  const std::vector<Index> chosen = directing_genes(velocities, method);
  return velocity_graph(CellVectors(picked_rows(velocities.ms, cells, chosen), cells),
                        CellVectors(picked_rows(velocities.values, cells, chosen), cells), neighbours,
                        method.compares_roots());
}

Field velocity_field(const Velocities& velocities, const Neighbours& neighbours, const Points& map,
                     const Method& method, bool with_root) {
  const Index cells = neighbours.lists();
  const std::vector<Index> chosen = directing_genes(velocities, method);
  const CellVectors vectors(picked_rows(velocities.values, cells, chosen), cells);
  const Graph graph = velocity_graph_of(velocities, neighbours, method);
  Field field{.arrows = embedded_arrows(graph, map), .local_coherence = local_coherence(vectors, neighbours)};
  for (const Index at : chosen) field.genes.push_back(velocities.genes[at]);
  field.grid = arrow_grid(map, field.arrows);
  if (with_root) field.root_region = inferred_root_region(graph);
  return field;
}

}  // namespace velosplit
