// Choosing between methods.
#include "tasks/selection.hpp"
#include "containers.hpp"
#include "selection/score.hpp"
#include "stats/adjust.hpp"

namespace velosplit {
namespace {

void bind_score() {
  on_counts().function("wilcoxonScores", &tasks::wilcoxon_scores);
  record<GeneFeatures>("GeneFeatures")
      .field("spliced", &GeneFeatures::spliced)
      .field("unspliced", &GeneFeatures::unspliced)
      .field("r2", &GeneFeatures::r2);
  on_counts().function("geneFeatures", &tasks::gene_features);
  record<Controls>("Controls").field("sets", &Controls::sets).field("exact", &Controls::exact);
  function("matchedControls", &matched_controls);
  record<SignalToRandom>("SignalToRandom")
      .field("score", &SignalToRandom::score)
      .field("difference", &SignalToRandom::difference)
      .field("noise", &SignalToRandom::noise)
      .field("beyondNoise", &SignalToRandom::beyond_noise);
  function("signalToRandom", &signal_to_random);
  function("withinNoise", &within_noise);
  function("anglesOf", &angles_of);
}

EMSCRIPTEN_BINDINGS(selection) {
  bind_score();
  function("transitionMatrix", &tasks::transition_matrix);
  record<Chain>("Chain")
      .field("cells", &Chain::cells)
      .field("stationary", &Chain::stationary)
      .field("flow", &Chain::flow)
      .field("effectiveCells", &Chain::effective_cells);
  function("chainAmong", &chain_among);
  on_counts().function("laplacianScores", &tasks::laplacian_scores);
  record<Enrichment>("Enrichment")
      .field("score", &Enrichment::score)
      .field("normalised", &Enrichment::normalised)
      .field("p", &Enrichment::p)
      .field("leading", &Enrichment::leading);
  function("enrich", &tasks::enrich);
  function("adjustedP", &adjusted_p);
}

}  // namespace
}  // namespace velosplit
