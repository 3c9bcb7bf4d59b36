// Resting twins, and the tests of direction against them.
#include "tasks/direction.hpp"
#include "containers.hpp"
#include "direction/correctness.hpp"

namespace velosplit {
namespace {

template <typename Bound>
emscripten::value_object<Bound>& with_flow_fields(emscripten::value_object<Bound>&& object) {
  return object.field("net", &Flow::net)
      .field("raw", &Flow::raw)
      .field("p", &Flow::p)
      .field("adjustedP", &Flow::adjusted_p)
      .field("null", &Flow::null);
}

void bind_tests() {
  record<GroupSignal>("GroupSignal")
      .field("ratio", &GroupSignal::ratio)
      .field("p", &GroupSignal::p)
      .field("adjustedP", &GroupSignal::adjusted_p);
  record<Signal>("Signal").field("ratio", &Signal::ratio).field("p", &Signal::p).field("groups", &Signal::groups);
  function("directedSignal", &directed_signal);

  with_flow_fields(record<Flow>("Flow"));
  with_flow_fields(record<Boundary>("Boundary"))
      .field("from", &Boundary::from)
      .field("to", &Boundary::to)
      .field("cells", &Boundary::cells);
  record<FlowOptions>("FlowOptions").field("seed", &FlowOptions::seed).field("signalP", &FlowOptions::signal_p);
  function("boundaryFlows", &boundary_flows);
  function("flowsAlong", &flows_along);
  function("directionCorrectness", &direction_correctness);

  record<tasks::Sloped>("Sloped")
      .field("selection", &tasks::Sloped::selection)
      .field("depth", &tasks::Sloped::depth)
      .field("gamma", &tasks::Sloped::gamma);
  record<GroupExcess>("GroupExcess").field("excess", &GroupExcess::excess).field("error", &GroupExcess::error);
  record<GeneEvidence>("GeneEvidence")
      .field("group", &GeneEvidence::group)
      .field("excess", &GeneEvidence::excess)
      .field("low", &GeneEvidence::low)
      .field("high", &GeneEvidence::high)
      .field("p", &GeneEvidence::p)
      .field("adjustedP", &GeneEvidence::adjusted_p);
  on_counts().function("groupExcess", &tasks::excess_in_groups);
  emscripten::register_type<std::vector<std::vector<GroupExcess>>>("GroupExcess[][]");
  function("geneEvidence", &gene_evidence);
}

EMSCRIPTEN_BINDINGS(direction) {
  on_counts().function("restingOdds", &tasks::resting_odds);
  on_counts().function("labelCorrelations", &tasks::label_correlations);
  on_counts().function("rareGeneCount", &tasks::rare_gene_count);

  record<OwnField>("OwnField").field("ms", &OwnField::ms).field("velocity", &OwnField::velocity);
  record<Excess>("Excess")
      .field("genes", &Excess::genes)
      .field("ms", &Excess::ms)
      .field("velocity", &Excess::velocity)
      .field("resting", &Excess::resting)
      .field("judged", &Excess::judged);
  function("excessOver", &tasks::excess_over);
  record<tasks::WithoutTopGenes>("WithoutTopGenes")
      .field("topGenes", &tasks::WithoutTopGenes::top_genes)
      .field("excess", &tasks::WithoutTopGenes::excess);
  function("withoutTopGenes", &tasks::without_top_genes);
  function("restingArrows", &tasks::resting_arrows);
  record<SignTally>("SignTally")
      .field("of", &SignTally::of)
      .field("kept", &SignTally::kept)
      .field("clear", &SignTally::clear);
  function("signTally", &sign_tally);
  function("arrowGrid", &arrow_grid);
  bind_tests();
}

}  // namespace
}  // namespace velosplit
