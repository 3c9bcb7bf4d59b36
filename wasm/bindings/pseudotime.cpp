// Pseudotime refits, and the summaries that every analysis uses.
#include "tasks/pseudotime.hpp"
#include "containers.hpp"
#include "pseudotime/branches.hpp"
#include "pseudotime/paths.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

void bind_paths() {
  RECORD(Nodes, of_cell, count);
  RECORD(Forest, held, from, to);
  RECORD(Guidance, tips, sources);
  RECORD(EdgeDoubt, crosses_gap, rival);
  RECORD(GroupTree, forest, doubts, node, root, lineages);
  RECORD(EdgeCounts, from, to, in_reference, fits, of, frequency);
  function("kMeans", &k_means);
  function("edgeJaccard", &edge_jaccard);
  function("countEdges", &count_edges);
  RECORD(BranchChanges, gained, lost);
  function("branchChanges", &branch_changes);
}

void bind_orderings() {
  emscripten::register_optional<Index>();
  emscripten::register_optional<tasks::Directed>();
  RECORD(OrderingOptions, trajectory, nodes, recluster, root_region, infer_root, end_region, guidance);
  RECORD(Trajectory, time, lineages, end);
  RECORD(Ordering, failure, trajectory, root, components, unreachable, tree, cell_forest);
  RECORD(Subsampling, seed, refit, fraction);
  RECORD(RankAgreement, shared, spearman, displacement, pairwise, rank);
  RECORD(RankIntervals, low, high, refits);
  function("orderCells", &tasks::order_cells);
  function("subsample", &subsample);
  function("cellsAround", &cells_around);
  on_counts().function("markerRegion", &tasks::marker_region);
  function("compareOrderings", &compare_orderings);
  function("rankIntervals", &rank_intervals);
  using tasks::Reranked;
  RECORD(Reranked, refits, intervals);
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
