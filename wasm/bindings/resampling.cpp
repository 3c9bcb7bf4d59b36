// Bootstrap intervals, pseudotime refits and their summaries. wasm/core/resampling.ts has the matching types.
#include "intervals/bootstrap.hpp"
#include "intervals/portrait.hpp"
#include "pseudotime/ordering.hpp"
#include "pseudotime/stability.hpp"
#include "stats/summary.hpp"
#include "vectors.hpp"

namespace velosplit {
namespace {

using emscripten::function;
using emscripten::value_object;

struct GeneIntervals {
  std::vector<float> gamma_low;
  std::vector<float> gamma_high;
  std::vector<float> rising;
  std::vector<float> falling;
  std::vector<float> margin;
};

GeneIntervals gene_intervals(const PackedCounts& counts, const Selection& selection, const Preprocessed& preprocessed,
                             const std::vector<Index>& genes, const MethodOptions& method,
                             const BootstrapOptions& options, bool with_margins) {
  const GeneBlock block = normalised_block(Sample(counts, selection), genes, preprocessed.depth);
  const Intervals found = bootstrap(block, neighbourhoods(preprocessed.neighbours), *make_method(method), options);
  return {found.gamma_low, found.gamma_high, found.rising, found.falling,
          gene_major(found.margin, sequence(0, with_margins ? block.genes : 0))};
}

void bind_intervals() {
  value_object<BootstrapOptions>("BootstrapOptions")
      .field("seed", &BootstrapOptions::seed)
      .field("resamples", &BootstrapOptions::resamples);
  value_object<GeneIntervals>("GeneIntervals")
      .field("gammaLow", &GeneIntervals::gamma_low)
      .field("gammaHigh", &GeneIntervals::gamma_high)
      .field("rising", &GeneIntervals::rising)
      .field("falling", &GeneIntervals::falling)
      .field("margin", &GeneIntervals::margin);
  function("bootstrap", &gene_intervals);
  value_object<BinnedPortrait>("BinnedPortrait")
      .field("splicedStep", &BinnedPortrait::spliced_step)
      .field("unsplicedStep", &BinnedPortrait::unspliced_step)
      .field("column", &BinnedPortrait::column)
      .field("row", &BinnedPortrait::row)
      .field("cells", &BinnedPortrait::cells)
      .field("group", &BinnedPortrait::group);
  function("binPortrait", &bin_portrait);
}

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

EMSCRIPTEN_BINDINGS(resampling) {
  bind_intervals();
  bind_pseudotime();
  function("quantile", &quantile);
  function("quantilesByGroup", &quantiles_by_group);
  function("mean", +[](const std::vector<float>& values) { return mean(values); });
  function("meanByPosition", &mean_by_position);
  function("normalisedRanks", +[](const std::vector<float>& values) { return normalised_ranks(values); });
}

}  // namespace
}  // namespace velosplit
