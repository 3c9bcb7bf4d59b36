// Resting twins, and the tests of direction against them.
#include "tasks/direction.hpp"
#include "containers.hpp"
#include "direction/contrast.hpp"
#include "direction/correctness.hpp"

namespace velosplit {
namespace {

void bind_tests() {
  RECORD(GroupSignal, ratio, p, adjusted_p);
  RECORD(Signal, ratio, p, groups);
  function("directedSignal", &directed_signal);

  RECORD(Flow, net, raw, p, adjusted_p, null);
  RECORD(Boundary, net, raw, p, adjusted_p, null, from, to, cells);
  RECORD(FlowOptions, seed, signal_p);
  function("boundaryFlows", &boundary_flows);
  function("flowsAlong", &flows_along);
  function("directionCorrectness", &direction_correctness);

  using tasks::Sloped;
  RECORD(Sloped, selection, depth, gamma);
  RECORD(GroupExcess, excess, error);
  RECORD(GeneEvidence, group, excess, low, high, p, adjusted_p);
  on_counts().function("groupExcess", &tasks::excess_in_groups);
  emscripten::register_type<std::vector<std::vector<GroupExcess>>>("GroupExcess[][]");
  function("geneEvidence", &gene_evidence);
}

void bind_contrasts() {
  RECORD(ContrastDesign, condition, group, sample, depth, seed);
  RECORD(MatchedHalf, cells, kept);
  function("matchedHalves", &matched_halves);
  RECORD(Contrast, first, second, difference, low, high, p, adjusted_p);
  RECORD(FlowInHalves, flows, units);
  function("contrasts", &contrasts);
}

EMSCRIPTEN_BINDINGS(direction) {
  on_counts().function("restingOdds", &tasks::resting_odds);
  on_counts().function("labelCorrelations", &tasks::label_correlations);
  on_counts().function("rareGeneCount", &tasks::rare_gene_count);

  RECORD(OwnField, ms, velocity);
  RECORD(Excess, genes, ms, velocity, resting, judged);
  function("excessOver", &tasks::excess_over);
  using tasks::WithoutTopGenes;
  RECORD(WithoutTopGenes, top_genes, excess);
  function("withoutTopGenes", &tasks::without_top_genes);
  function("restingArrows", &tasks::resting_arrows);
  RECORD(SignTally, of, kept, clear);
  function("signTally", &sign_tally);
  function("arrowGrid", &arrow_grid);
  bind_tests();
  bind_contrasts();
}

}  // namespace
}  // namespace velosplit
