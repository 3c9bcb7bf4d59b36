// Pseudotime refits, and the summaries that every analysis uses. wasm/core/pseudotime.ts has the matching types.
#include "containers.hpp"
#include "pseudotime/ordering.hpp"
#include "pseudotime/paths.hpp"
#include "pseudotime/root.hpp"
#include "pseudotime/stability.hpp"
#include "stats/summary.hpp"
#include "velocity/field.hpp"

namespace velosplit {
namespace {

using emscripten::function;
using emscripten::value_object;

struct FittedVelocities {
  Velocities velocities;
  MethodOptions method;
};

Ordering ordering_of(const Preprocessed& preprocessed, const OrderingOptions& options,
                     const std::optional<FittedVelocities>& fitted) {
  const Neighbours& neighbours = preprocessed.neighbours;
  const Graph graph =
      fitted ? velocity_graph_of(fitted->velocities, neighbours, *make_method(fitted->method)) : Graph();
  return order_cells(preprocessed.scores, neighbours, graph, options);
}

void bind_paths() {
  value_object<Nodes>("Nodes").field("ofCell", &Nodes::of_cell).field("count", &Nodes::count);
  value_object<Forest>("Forest").field("held", &Forest::held).field("from", &Forest::from).field("to", &Forest::to);
  value_object<GroupTree>("GroupTree")
      .field("forest", &GroupTree::forest)
      .field("node", &GroupTree::node)
      .field("root", &GroupTree::root)
      .field("lineages", &GroupTree::lineages);
  value_object<EdgeCounts>("EdgeCounts")
      .field("from", &EdgeCounts::from)
      .field("to", &EdgeCounts::to)
      .field("inReference", &EdgeCounts::in_reference)
      .field("fits", &EdgeCounts::fits)
      .field("of", &EdgeCounts::of)
      .field("frequency", &EdgeCounts::frequency);
  function("kMeans", &k_means);
  function("edgeJaccard", &edge_jaccard);
  function("countEdges", &count_edges);
}

void bind_orderings() {
  emscripten::register_optional<Index>();
  emscripten::register_optional<FittedVelocities>();
  value_object<FittedVelocities>("FittedVelocities")
      .field("velocities", &FittedVelocities::velocities)
      .field("method", &FittedVelocities::method);
  value_object<OrderingOptions>("OrderingOptions")
      .field("trajectory", &OrderingOptions::trajectory)
      .field("nodes", &OrderingOptions::nodes)
      .field("recluster", &OrderingOptions::recluster)
      .field("rootRegion", &OrderingOptions::root_region)
      .field("inferRoot", &OrderingOptions::infer_root)
      .field("endRegion", &OrderingOptions::end_region);
  value_object<Trajectory>("Trajectory")
      .field("time", &Trajectory::time)
      .field("lineages", &Trajectory::lineages)
      .field("end", &Trajectory::end);
  value_object<Ordering>("Ordering")
      .field("failure", &Ordering::failure)
      .field("trajectory", &Ordering::trajectory)
      .field("root", &Ordering::root)
      .field("components", &Ordering::components)
      .field("unreachable", &Ordering::unreachable)
      .field("tree", &Ordering::tree)
      .field("cellForest", &Ordering::cell_forest);
  value_object<Subsampling>("Subsampling")
      .field("seed", &Subsampling::seed)
      .field("refit", &Subsampling::refit)
      .field("fraction", &Subsampling::fraction);
  value_object<RankAgreement>("RankAgreement")
      .field("shared", &RankAgreement::shared)
      .field("spearman", &RankAgreement::spearman)
      .field("displacement", &RankAgreement::displacement)
      .field("pairwise", &RankAgreement::pairwise)
      .field("rank", &RankAgreement::rank);
  value_object<RankIntervals>("RankIntervals")
      .field("low", &RankIntervals::low)
      .field("high", &RankIntervals::high)
      .field("refits", &RankIntervals::refits);
  function("orderCells", &ordering_of);
  function("subsample", &subsample);
  function("cellsAround", &cells_around);
  function(
      "markerRegion", +[](const PackedCounts& counts, const Selection& selection, const Preprocessed& preprocessed,
                          Index gene) { return marker_region(Sample(counts, selection), preprocessed, gene); });
  function("compareOrderings", &compare_orderings);
  function("rankIntervals", &rank_intervals);
}

EMSCRIPTEN_BINDINGS(pseudotime) {
  bind_paths();
  bind_orderings();
  function("quantile", &quantile);
  function("quantilesByGroup", &quantiles_by_group);
  function("mean", +[](const std::vector<float>& values) { return mean(values); });
  function("meanByPosition", &mean_by_position);
  function("normalisedRanks", +[](const std::vector<float>& values) { return normalised_ranks(values); });
}

}  // namespace
}  // namespace velosplit
