// Bootstraps, and the closer study of one gene.
#include "tasks/genes.hpp"
#include "containers.hpp"
#include "intervals/portrait.hpp"
#include "velocity/dynamical/dynamical.hpp"

namespace velosplit {
namespace {

void bind_bootstrap_types() {
  RECORD(Resampling, seed, resamples, unit, whole_units);
  RECORD(BootstrapJob, genes, gamma, used, resampling, group, groups, watched_cells);
  RECORD(CellTally, count, sum, squares, lowest, highest);
  RECORD(Refits, slopes, velocity, tally);
  RECORD(Spread, low, high, mean, deviation, sign_kept, failed, is_range);
  RECORD(GeneIntervals, gamma, velocity, velocity_spread, rising, falling, low, high);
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
  RECORD(Rates, alpha, beta, gamma, switch_time, scaling);
  RECORD(Outline, unspliced, spliced);
  RECORD(GeneDynamics, rates, likelihood, last_gain, time, unspliced_residual, spliced_residual);
  emscripten::register_optional<GeneDynamics>();
  on_counts().function("geneDynamics", &tasks::dynamics_of);
  function("outline", &outline);
  function("ratesIn", &rates_in);
}

void bind_curvature() {
  RECORD(Curvature, alpha, gamma, log_likelihood, flags, covariance, influence);
  RECORD(NormalInterval, estimate, standard_error, low, high);
  RECORD(CurvatureIntervals, gamma, fixed_state, with_state);
  RECORD(RatesAndState, beta, gamma, unspliced, spliced);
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
  RECORD(BinnedPortrait, spliced_step, unspliced_step, column, row, cells, group);
  function("binPortrait", &bin_portrait);
}

}  // namespace
}  // namespace velosplit
