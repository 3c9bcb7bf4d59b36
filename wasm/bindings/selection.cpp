// Choosing between methods.
#include "tasks/selection.hpp"
#include "containers.hpp"
#include "selection/score.hpp"
#include "stats/adjust.hpp"

namespace velosplit {
namespace {

void bind_score() {
  on_counts().function("wilcoxonScores", &tasks::wilcoxon_scores);
  RECORD(GeneFeatures, spliced, unspliced, r2);
  on_counts().function("geneFeatures", &tasks::gene_features);
  RECORD(Controls, sets, exact);
  function("matchedControls", &matched_controls);
  RECORD(SignalToRandom, score, difference, noise, beyond_noise);
  function("signalToRandom", &signal_to_random);
  function("withinNoise", &within_noise);
  function("anglesOf", &angles_of);
}

EMSCRIPTEN_BINDINGS(selection) {
  bind_score();
  function("transitionMatrix", &tasks::transition_matrix);
  RECORD(Chain, cells, stationary, flow, effective_cells, settled);
  function("chainAmong", &chain_among);
  on_counts().function("laplacianScores", &tasks::laplacian_scores);
  RECORD(Enrichment, score, normalised, p, leading);
  function("enrich", &tasks::enrich);
  function("adjustedP", &adjusted_p);
}

}  // namespace
}  // namespace velosplit
