// Bootstraps, and the closer study of one gene.
#include "tasks/genes.hpp"
#include "containers.hpp"
#include "intervals/portrait.hpp"
#include "velocity/dynamical/dynamical.hpp"

namespace velosplit {
namespace {

void bind_bootstrap_types() {
  record<Resampling>("Resampling")
      .field("seed", &Resampling::seed)
      .field("resamples", &Resampling::resamples)
      .field("unit", &Resampling::unit)
      .field("wholeUnits", &Resampling::whole_units);
  record<BootstrapJob>("BootstrapJob")
      .field("genes", &BootstrapJob::genes)
      .field("gamma", &BootstrapJob::gamma)
      .field("used", &BootstrapJob::used)
      .field("resampling", &BootstrapJob::resampling)
      .field("group", &BootstrapJob::group)
      .field("groups", &BootstrapJob::groups)
      .field("watchedCells", &BootstrapJob::watched_cells);
  record<CellTally>("CellTally")
      .field("count", &CellTally::count)
      .field("sum", &CellTally::sum)
      .field("squares", &CellTally::squares)
      .field("lowest", &CellTally::lowest)
      .field("highest", &CellTally::highest);
  record<Refits>("Refits")
      .field("slopes", &Refits::slopes)
      .field("velocity", &Refits::velocity)
      .field("tally", &Refits::tally);
  record<Spread>("Spread")
      .field("low", &Spread::low)
      .field("high", &Spread::high)
      .field("mean", &Spread::mean)
      .field("deviation", &Spread::deviation)
      .field("signKept", &Spread::sign_kept)
      .field("failed", &Spread::failed)
      .field("isRange", &Spread::is_range);
  record<GeneIntervals>("GeneIntervals")
      .field("gamma", &GeneIntervals::gamma)
      .field("velocity", &GeneIntervals::velocity)
      .field("velocitySpread", &GeneIntervals::velocity_spread)
      .field("rising", &GeneIntervals::rising)
      .field("falling", &GeneIntervals::falling)
      .field("low", &GeneIntervals::low)
      .field("high", &GeneIntervals::high);
  emscripten::register_optional<Preprocessed>();
  emscripten::register_type<std::vector<std::optional<Preprocessed>>>("(Preprocessed | undefined)[]");
}

void bind_bootstrap() {
  bind_bootstrap_types();
  function(
      "isRange",
      +[](const Resampling& resampling) { return IntervalRule::of(resampling).kind == IntervalRule::Kind::range; });
  function(
      "rangeOf", +[](float estimate, const std::vector<float>& refits) { return spread_of(estimate, refits, {}); });
  on_counts().function("refitOnGraph", &tasks::refit_on_graph);
  function("timesDrawn", +[](const Resampling& resampling, Index resample) { return resampling.draws(resample); });
  on_counts().function("preprocessResample", &preprocess_resample);
  on_counts().function("refitOnOwnGraphs", &tasks::refit_on_own_graphs);
  on_counts().function("bootstrapIntervals", &tasks::bootstrap_intervals);
}

void bind_dynamics() {
  record<Rates>("Rates")
      .field("alpha", &Rates::alpha)
      .field("beta", &Rates::beta)
      .field("gamma", &Rates::gamma)
      .field("switchTime", &Rates::switch_time)
      .field("scaling", &Rates::scaling);
  record<Outline>("Outline").field("unspliced", &Outline::unspliced).field("spliced", &Outline::spliced);
  record<GeneDynamics>("GeneDynamics")
      .field("rates", &GeneDynamics::rates)
      .field("likelihood", &GeneDynamics::likelihood)
      .field("lastGain", &GeneDynamics::last_gain)
      .field("time", &GeneDynamics::time)
      .field("unsplicedResidual", &GeneDynamics::unspliced_residual)
      .field("splicedResidual", &GeneDynamics::spliced_residual);
  emscripten::register_optional<GeneDynamics>();
  on_counts().function("geneDynamics", &tasks::dynamics_of);
  function("outline", &outline);
  function("ratesIn", &rates_in);
}

void bind_curvature() {
  record<Curvature>("Curvature")
      .field("alpha", &Curvature::alpha)
      .field("gamma", &Curvature::gamma)
      .field("logLikelihood", &Curvature::log_likelihood)
      .field("flags", &Curvature::flags)
      .field("covariance", &Curvature::covariance)
      .field("influence", &Curvature::influence);
  record<NormalInterval>("NormalInterval")
      .field("estimate", &NormalInterval::estimate)
      .field("standardError", &NormalInterval::standard_error)
      .field("low", &NormalInterval::low)
      .field("high", &NormalInterval::high);
  record<CurvatureIntervals>("CurvatureIntervals")
      .field("gamma", &CurvatureIntervals::gamma)
      .field("fixedState", &CurvatureIntervals::fixed_state)
      .field("withState", &CurvatureIntervals::with_state);
  record<RatesAndState>("RatesAndState")
      .field("beta", &RatesAndState::beta)
      .field("gamma", &RatesAndState::gamma)
      .field("unspliced", &RatesAndState::unspliced)
      .field("spliced", &RatesAndState::spliced);
  function("velocityAt", +[](const RatesAndState& at) { return at.velocity(); });
  on_counts().function("curvature", &tasks::curvature_of);
  on_counts().function("curvatureIntervals", &tasks::curvature_intervals);
}

EMSCRIPTEN_BINDINGS(genes) {
  bind_bootstrap();
  on_counts().function("slopesOn", &tasks::slopes_on);
  on_counts().function("leverageCandidates", &tasks::leverage_candidates);
  function("byInfluence", &by_influence);
  bind_dynamics();
  bind_curvature();
  record<BinnedPortrait>("BinnedPortrait")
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
