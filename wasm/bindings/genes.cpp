// Bootstraps, and the closer study of one gene. wasm/core/genes.ts has the matching types.
#include "containers.hpp"
#include "intervals/bootstrap.hpp"
#include "intervals/portrait.hpp"
#include "intervals/sensitivity.hpp"
#include "likelihood/curvature.hpp"
#include "velocity/dynamical/dynamical.hpp"
#include "velocity/dynamical/gene_dynamics.hpp"

namespace velosplit {
namespace {

using emscripten::function;
using emscripten::value_object;

/// The cells that every function here works on.
struct Prepared {
  Selection selection;
  Preprocessed preprocessed;

  [[nodiscard]] GeneBlock block(const PackedCounts& counts, const std::vector<Index>& genes) const {
    return normalised_block(Sample(counts, selection), genes, preprocessed.depth);
  }
  [[nodiscard]] Graph graph() const { return neighbourhoods(preprocessed.neighbours); }
};

PerLayer<std::vector<float>> only_gene(const PerLayer<Panels>& panels) {
  return {gene_major(panels.spliced, sequence(0, 1)), gene_major(panels.unspliced, sequence(0, 1))};
}

void bind_bootstrap_types() {
  value_object<Resampling>("Resampling")
      .field("seed", &Resampling::seed)
      .field("resamples", &Resampling::resamples)
      .field("unit", &Resampling::unit)
      .field("wholeUnits", &Resampling::whole_units);
  value_object<BootstrapJob>("BootstrapJob")
      .field("genes", &BootstrapJob::genes)
      .field("gamma", &BootstrapJob::gamma)
      .field("used", &BootstrapJob::used)
      .field("resampling", &BootstrapJob::resampling)
      .field("group", &BootstrapJob::group)
      .field("groups", &BootstrapJob::groups)
      .field("watchedCells", &BootstrapJob::watched_cells);
  value_object<CellTally>("CellTally")
      .field("count", &CellTally::count)
      .field("sum", &CellTally::sum)
      .field("squares", &CellTally::squares)
      .field("lowest", &CellTally::lowest)
      .field("highest", &CellTally::highest);
  value_object<Refits>("Refits")
      .field("slopes", &Refits::slopes)
      .field("velocity", &Refits::velocity)
      .field("tally", &Refits::tally);
  value_object<Spread>("Spread")
      .field("low", &Spread::low)
      .field("high", &Spread::high)
      .field("mean", &Spread::mean)
      .field("deviation", &Spread::deviation)
      .field("signKept", &Spread::sign_kept)
      .field("failed", &Spread::failed)
      .field("isRange", &Spread::is_range);
  value_object<GeneIntervals>("GeneIntervals")
      .field("gamma", &GeneIntervals::gamma)
      .field("velocity", &GeneIntervals::velocity)
      .field("velocitySpread", &GeneIntervals::velocity_spread)
      .field("rising", &GeneIntervals::rising)
      .field("falling", &GeneIntervals::falling)
      .field("low", &GeneIntervals::low)
      .field("high", &GeneIntervals::high);
  emscripten::register_optional<Preprocessed>();
}

void bind_bootstrap() {
  bind_bootstrap_types();
  function(
      "isRange",
      +[](const Resampling& resampling) { return IntervalRule::of(resampling).kind == IntervalRule::Kind::range; });
  function(
      "rangeOf", +[](float estimate, const std::vector<float>& refits) { return spread_of(estimate, refits, {}); });
  function(
      "refitOnGraph", +[](const PackedCounts& counts, const Prepared& cells, const MethodOptions& method,
                          const BootstrapJob& job, Index first, Index end) {
        return refit_on_graph(cells.block(counts, job.genes), cells.graph(), *make_gene_method(method), job, first,
                              end);
      });
  function("timesDrawn", +[](const Resampling& resampling, Index resample) { return resampling.draws(resample); });
  function("preprocessResample", &preprocess_resample);
  function(
      "refitAfresh", +[](const PackedCounts& counts, const std::vector<Index>& cells, const Preprocessed& whole,
                         const MethodOptions& method, const BootstrapJob& job, Index first,
                         const std::vector<std::optional<Preprocessed>>& own) {
        return refit_afresh(counts, cells, whole, *make_gene_method(method), job, first, own);
      });
  function(
      "bootstrapIntervals", +[](const PackedCounts& counts, const Prepared& cells, const BootstrapJob& job,
                                const std::vector<Refits>& shares, bool with_cells) {
        return bootstrap_intervals(cells.block(counts, job.genes), cells.graph(), job, shares, with_cells);
      });
}

void bind_sensitivity() {
  function(
      "slopesOn", +[](const PackedCounts& counts, const Prepared& cells, Index gene, bool used,
                      const MethodOptions& method, const std::vector<std::vector<Index>>& subsets) {
        const GeneBlock block = cells.block(counts, {gene});
        const Graph graph = cells.graph();
        std::vector<float> slopes(subsets.size());
        std::ranges::transform(subsets, slopes.begin(), [&](const std::vector<Index>& subset) {
          return slope_on(block, {static_cast<std::uint8_t>(used)}, graph, *make_gene_method(method), subset);
        });
        return slopes;
      });
  function(
      "leverageCandidates", +[](const PackedCounts& counts, const Prepared& cells, Index gene, float gamma) {
        return leverage_candidates(cells.block(counts, {gene}), cells.graph(), gamma);
      });
}

std::optional<GeneDynamics> dynamics_of(const PackedCounts& counts, const Prepared& cells, Index gene) {
  const Draw draw(cells.graph());
  const auto [ms, mu] = only_gene(smoothed(cells.block(counts, {gene}), draw));
  const Graph smoothing = draw.smooth.weights();
  const std::optional<PhasePlane> plane = PhasePlane::of(mu, ms, smoothing);
  const std::optional<Recovery> recovery = plane ? checked_recovery(*plane) : std::nullopt;
  return plane && recovery ? std::optional(gene_dynamics(*plane, *recovery)) : std::nullopt;
}

void bind_dynamics() {
  value_object<Rates>("Rates")
      .field("alpha", &Rates::alpha)
      .field("beta", &Rates::beta)
      .field("gamma", &Rates::gamma)
      .field("switchTime", &Rates::switch_time)
      .field("scaling", &Rates::scaling);
  value_object<Outline>("Outline").field("unspliced", &Outline::unspliced).field("spliced", &Outline::spliced);
  value_object<GeneDynamics>("GeneDynamics")
      .field("rates", &GeneDynamics::rates)
      .field("likelihood", &GeneDynamics::likelihood)
      .field("lastGain", &GeneDynamics::last_gain)
      .field("time", &GeneDynamics::time)
      .field("unsplicedResidual", &GeneDynamics::unspliced_residual)
      .field("splicedResidual", &GeneDynamics::spliced_residual);
  emscripten::register_optional<GeneDynamics>();
  function("geneDynamics", &dynamics_of);
  function("outline", &outline);
  function("ratesIn", &rates_in);
}

Curvature curvature_of(const PackedCounts& counts, const Prepared& cells, Index gene, double alpha, double gamma) {
  const Sample sample(counts, cells.selection);
  PerLayer<Panels> raw;
  PerLayer<std::vector<float>> exposure;
  for (const Layer layer : layers) {
    raw[layer] = to_panels(sample.read(layer, {&gene, 1}));
    for (const float factor : normalising_factors(cells.preprocessed.depth[layer]))
      exposure[layer].push_back(1 / factor);
  }
  return likelihood_curvature(only_gene(raw), exposure, alpha, gamma);
}

void bind_curvature() {
  value_object<Curvature>("Curvature")
      .field("alpha", &Curvature::alpha)
      .field("gamma", &Curvature::gamma)
      .field("logLikelihood", &Curvature::log_likelihood)
      .field("flags", &Curvature::flags)
      .field("covariance", &Curvature::covariance)
      .field("influence", &Curvature::influence);
  value_object<NormalInterval>("NormalInterval")
      .field("estimate", &NormalInterval::estimate)
      .field("standardError", &NormalInterval::standard_error)
      .field("low", &NormalInterval::low)
      .field("high", &NormalInterval::high);
  value_object<CurvatureIntervals>("CurvatureIntervals")
      .field("gamma", &CurvatureIntervals::gamma)
      .field("fixedState", &CurvatureIntervals::fixed_state)
      .field("withState", &CurvatureIntervals::with_state);
  value_object<RatesAndState>("RatesAndState")
      .field("beta", &RatesAndState::beta)
      .field("gamma", &RatesAndState::gamma)
      .field("unspliced", &RatesAndState::unspliced)
      .field("spliced", &RatesAndState::spliced);
  function("velocityAt", +[](const RatesAndState& at) { return at.velocity(); });
  function("curvature", &curvature_of);
  function(
      "curvatureIntervals", +[](const PackedCounts& counts, const Prepared& cells, Index gene,
                                const Curvature& curvature, const std::vector<Index>& at) {
        return curvature_intervals(curvature, only_gene(cells.block(counts, {gene}).expression),
                                   Smoother(cells.graph()).weights(), at);
      });
}

EMSCRIPTEN_BINDINGS(genes) {
  value_object<Prepared>("Prepared")
      .field("selection", &Prepared::selection)
      .field("preprocessed", &Prepared::preprocessed);
  bind_bootstrap();
  bind_sensitivity();
  bind_dynamics();
  bind_curvature();
  value_object<BinnedPortrait>("BinnedPortrait")
      .field("splicedStep", &BinnedPortrait::spliced_step)
      .field("unsplicedStep", &BinnedPortrait::unspliced_step)
      .field("column", &BinnedPortrait::column)
      .field("row", &BinnedPortrait::row)
      .field("cells", &BinnedPortrait::cells)
      .field("group", &BinnedPortrait::group);
  function("binPortrait", &bin_portrait);
}

}  // namespace
}  // namespace velosplit
