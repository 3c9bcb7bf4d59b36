// Pseudotime refits, and the summaries that every analysis uses.
#include "tasks/pseudotime.hpp"
#include "containers.hpp"
#include "pseudotime/branches.hpp"
#include "pseudotime/paths.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

void bind_paths() {
  record<Nodes>("Nodes").field("ofCell", &Nodes::of_cell).field("count", &Nodes::count);
  record<Forest>("Forest").field("held", &Forest::held).field("from", &Forest::from).field("to", &Forest::to);
  record<GroupTree>("GroupTree")
      .field("forest", &GroupTree::forest)
      .field("node", &GroupTree::node)
      .field("root", &GroupTree::root)
      .field("lineages", &GroupTree::lineages);
  record<EdgeCounts>("EdgeCounts")
      .field("from", &EdgeCounts::from)
      .field("to", &EdgeCounts::to)
      .field("inReference", &EdgeCounts::in_reference)
      .field("fits", &EdgeCounts::fits)
      .field("of", &EdgeCounts::of)
      .field("frequency", &EdgeCounts::frequency);
  function("kMeans", &k_means);
  function("edgeJaccard", &edge_jaccard);
  function("countEdges", &count_edges);
  record<BranchChanges>("BranchChanges").field("gained", &BranchChanges::gained).field("lost", &BranchChanges::lost);
  function("branchChanges", &branch_changes);
}

void bind_orderings() {
  emscripten::register_optional<Index>();
  emscripten::register_optional<tasks::Directed>();
  record<OrderingOptions>("OrderingOptions")
      .field("trajectory", &OrderingOptions::trajectory)
      .field("nodes", &OrderingOptions::nodes)
      .field("recluster", &OrderingOptions::recluster)
      .field("rootRegion", &OrderingOptions::root_region)
      .field("inferRoot", &OrderingOptions::infer_root)
      .field("endRegion", &OrderingOptions::end_region);
  record<Trajectory>("Trajectory")
      .field("time", &Trajectory::time)
      .field("lineages", &Trajectory::lineages)
      .field("end", &Trajectory::end);
  record<Ordering>("Ordering")
      .field("failure", &Ordering::failure)
      .field("trajectory", &Ordering::trajectory)
      .field("root", &Ordering::root)
      .field("components", &Ordering::components)
      .field("unreachable", &Ordering::unreachable)
      .field("tree", &Ordering::tree)
      .field("cellForest", &Ordering::cell_forest);
  record<Subsampling>("Subsampling")
      .field("seed", &Subsampling::seed)
      .field("refit", &Subsampling::refit)
      .field("fraction", &Subsampling::fraction);
  record<RankAgreement>("RankAgreement")
      .field("shared", &RankAgreement::shared)
      .field("spearman", &RankAgreement::spearman)
      .field("displacement", &RankAgreement::displacement)
      .field("pairwise", &RankAgreement::pairwise)
      .field("rank", &RankAgreement::rank);
  record<RankIntervals>("RankIntervals")
      .field("low", &RankIntervals::low)
      .field("high", &RankIntervals::high)
      .field("refits", &RankIntervals::refits);
  function("orderCells", &tasks::order_cells);
  function("subsample", &subsample);
  function("cellsAround", &cells_around);
  on_counts().function("markerRegion", &tasks::marker_region);
  function("compareOrderings", &compare_orderings);
  function("rankIntervals", &rank_intervals);
  record<tasks::Reranked>("Reranked")
      .field("refits", &tasks::Reranked::refits)
      .field("intervals", &tasks::Reranked::intervals);
  function("reranked", &tasks::reranked);
}

EMSCRIPTEN_BINDINGS(pseudotime) {
  bind_paths();
  bind_orderings();
  function("quantile", &quantile);
  function("quantilesByGroup", &quantiles_by_group);
  function("mean", +[](const std::vector<float>& values) { return mean(values); });
  function("log10Of", &log10_of);
  function("meanByPosition", &mean_by_position);
  function("normalisedRanks", +[](const std::vector<float>& values) { return normalised_ranks(values); });
}

}  // namespace
}  // namespace velosplit
