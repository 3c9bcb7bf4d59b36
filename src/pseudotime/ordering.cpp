#include "pseudotime/ordering.hpp"

#include <set>

#include "base/input_error.hpp"
#include "stats/random.hpp"
#include "velocity/root.hpp"

namespace velosplit {

Ordering order_cells(const Points& scores, const Neighbours& neighbours, const Graph& velocity_graph,
                     const OrderingOptions& options) {
  const std::vector<Index> region = options.infer_root ? inferred_root_region(velocity_graph) : options.root_region;
  const std::optional<Index> root = central_cell(scores, region);
  if (!root) return {"No cell of the root region was drawn."};
  const std::vector<Index> end_region = options.end_region.value_or(std::vector<Index>());
  if (options.end_region && end_region.empty()) return {"No cell of the end group was drawn."};

  Ordering ordering{.root = *root, .cell_forest = cell_forest(neighbours)};
  const std::vector<Index> component = components_of(ordering.cell_forest);
  ordering.components = static_cast<Index>(std::set(component.begin(), component.end()).size());
  ordering.tree =
      group_tree(scores, neighbours, component, options.recluster ? reclustered(scores, options.nodes) : options.nodes,
                 *root, region, options.guidance);
  try {
    ordering.trajectory = trajectory_method(options.trajectory)(
        {scores, neighbours, component, ordering.tree, velocity_graph, *root, end_region});
  } catch (const InputError& error) {
    return {error.what()};
  }
  ordering.unreachable =
      static_cast<Index>(std::ranges::count_if(ordering.trajectory.time, [](float time) { return std::isnan(time); }));
  return ordering;
}

std::vector<Index> subsample(Index cells, const Subsampling& subsampling) {
  std::vector<Index> drawn = sequence(0, cells);
  Random(subsampling.seed, Purpose::subsample).at(subsampling.refit).shuffle(drawn);
  drawn.resize(static_cast<std::size_t>(std::round(subsampling.fraction * cells)));
  std::ranges::sort(drawn);
  return drawn;
}

}  // namespace velosplit
