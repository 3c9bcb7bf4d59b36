// Choosing between methods. wasm/core/selection.ts has the matching types.
#include "coherence/local.hpp"
#include "containers.hpp"
#include "selection/controls.hpp"
#include "selection/enrichment.hpp"
#include "selection/laplacian.hpp"
#include "selection/markers.hpp"
#include "selection/score.hpp"
#include "stats/adjust.hpp"

namespace velosplit {
namespace {

using emscripten::function;
using emscripten::value_object;

void bind_score() {
  function(
      "wilcoxonScores", +[](const PackedCounts& counts, const Selection& selection, const std::vector<float>& depth,
                            const std::vector<Index>& genes, const std::vector<Index>& group, Index groups) {
        return wilcoxon_scores(Sample(counts, selection).read(Layer::spliced, genes), depth, group, groups);
      });
  value_object<GeneFeatures>("GeneFeatures")
      .field("spliced", &GeneFeatures::spliced)
      .field("unspliced", &GeneFeatures::unspliced)
      .field("r2", &GeneFeatures::r2);
  function(
      "geneFeatures",
      +[](const PackedCounts& counts, const Selection& selection, const Preprocessed& preprocessed,
          const std::vector<Index>& genes) { return gene_features(Sample(counts, selection), preprocessed, genes); });
  value_object<Controls>("Controls").field("sets", &Controls::sets).field("exact", &Controls::exact);
  function("matchedControls", &matched_controls);
  value_object<SignalToRandom>("SignalToRandom")
      .field("score", &SignalToRandom::score)
      .field("difference", &SignalToRandom::difference)
      .field("noise", &SignalToRandom::noise)
      .field("beyondNoise", &SignalToRandom::beyond_noise);
  function("signalToRandom", &signal_to_random);
  function("withinNoise", &within_noise);
  function("anglesOf", &angles_of);
  function(
      "localCoherence", +[](const std::vector<float>& velocity, const Neighbours& neighbours) {
        return local_coherence(CellVectors(velocity, neighbours.lists()), neighbours);
      });
}

EMSCRIPTEN_BINDINGS(selection) {
  bind_score();
  function(
      "transitionMatrix", +[](const Velocities& velocities, const Neighbours& neighbours, const MethodOptions& method) {
        return transition_matrix(velocities, neighbours, *make_method(method));
      });
  value_object<Chain>("Chain")
      .field("cells", &Chain::cells)
      .field("stationary", &Chain::stationary)
      .field("flow", &Chain::flow)
      .field("effectiveCells", &Chain::effective_cells);
  function("chainAmong", &chain_among);
  function(
      "laplacianScores", +[](const PackedCounts& counts, const Selection& selection, const std::vector<float>& depth,
                             const std::vector<Index>& genes, const Chain& chain) {
        return laplacian_scores(chain, Sample(counts, selection).read(Layer::spliced, genes), depth);
      });
  value_object<Enrichment>("Enrichment")
      .field("score", &Enrichment::score)
      .field("normalised", &Enrichment::normalised)
      .field("p", &Enrichment::p)
      .field("leading", &Enrichment::leading);
  function("enrich", &enrich);
  function("adjustedP", &adjusted_p);
}

}  // namespace
}  // namespace velosplit
