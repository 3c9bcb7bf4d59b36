// Pseudotime refits, and the summaries that every analysis uses. wasm/core/pseudotime.ts has the matching types.
#include "containers.hpp"
#include "pseudotime/ordering.hpp"
#include "pseudotime/stability.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

using emscripten::function;
using emscripten::value_object;

void bind_pseudotime() {
  value_object<Ordering>("Ordering")
      .field("time", &Ordering::time)
      .field("root", &Ordering::root)
      .field("unreachable", &Ordering::unreachable)
      .field("failure", &Ordering::failure);
  value_object<Subsampling>("Subsampling")
      .field("seed", &Subsampling::seed)
      .field("refit", &Subsampling::refit)
      .field("fraction", &Subsampling::fraction);
  value_object<RankAgreement>("RankAgreement")
      .field("spearman", &RankAgreement::spearman)
      .field("displacement", &RankAgreement::displacement)
      .field("rank", &RankAgreement::rank);
  value_object<RankIntervals>("RankIntervals")
      .field("low", &RankIntervals::low)
      .field("high", &RankIntervals::high)
      .field("refits", &RankIntervals::refits);
  function("orderCells", &order_cells);
  function("orderSubsample", &order_subsample);
  function("compareOrderings", &compare_orderings);
  function("rankIntervals", &rank_intervals);
}

EMSCRIPTEN_BINDINGS(pseudotime) {
  bind_pseudotime();
  function("quantile", &quantile);
  function("quantilesByGroup", &quantiles_by_group);
  function("mean", +[](const std::vector<float>& values) { return mean(values); });
  function("meanByPosition", &mean_by_position);
  function("normalisedRanks", +[](const std::vector<float>& values) { return normalised_ranks(values); });
}

}  // namespace
}  // namespace velosplit
