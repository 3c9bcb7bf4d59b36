// Resting twins, and the tests of direction against them. wasm/core/direction.ts has the matching types.
#include "containers.hpp"
#include "direction/correctness.hpp"
#include "direction/flow.hpp"
#include "direction/gene_excess.hpp"
#include "split/amplification.hpp"
#include "split/resting_fit.hpp"
#include "stats/summary.hpp"
#include "velocity/field.hpp"

namespace velosplit {
namespace {

using emscripten::function;
using emscripten::value_object;

/// A sample's slopes for some genes.
struct Sloped {
  Selection selection;
  PerLayer<std::vector<float>> depth;
  std::vector<float> gamma;
};

std::vector<std::vector<GroupExcess>> excess_in_groups(const PackedCounts& counts, const std::vector<Index>& genes,
                                                       const Sloped& own, const std::vector<Sloped>& twins,
                                                       const Neighbours& neighbours, const std::vector<Index>& group,
                                                       Index groups) {
  const auto read = [&](const Sloped& sample) {
    return SlopedBlock{normalised_block(Sample(counts, sample.selection), genes, sample.depth), sample.gamma};
  };
  std::vector<SlopedBlock> resting(twins.size());
  std::ranges::transform(twins, resting.begin(), read);
  return group_excess(read(own), resting, neighbours, group, groups);
}

template <typename Bound>
value_object<Bound>& with_flow_fields(value_object<Bound>&& object) {
  return object.field("net", &Flow::net)
      .field("raw", &Flow::raw)
      .field("p", &Flow::p)
      .field("adjustedP", &Flow::adjusted_p)
      .field("null", &Flow::null);
}

void bind_tests() {
  value_object<GroupSignal>("GroupSignal")
      .field("ratio", &GroupSignal::ratio)
      .field("p", &GroupSignal::p)
      .field("adjustedP", &GroupSignal::adjusted_p);
  value_object<Signal>("Signal").field("ratio", &Signal::ratio).field("p", &Signal::p).field("groups", &Signal::groups);
  function("directedSignal", &directed_signal);

  with_flow_fields(value_object<Flow>("Flow"));
  with_flow_fields(value_object<Boundary>("Boundary"))
      .field("from", &Boundary::from)
      .field("to", &Boundary::to)
      .field("cells", &Boundary::cells);
  value_object<FlowOptions>("FlowOptions").field("seed", &FlowOptions::seed).field("signalP", &FlowOptions::signal_p);
  function("boundaryFlows", &boundary_flows);
  function("flowsAlong", &flows_along);
  function("directionCorrectness", &direction_correctness);

  value_object<Sloped>("Sloped")
      .field("selection", &Sloped::selection)
      .field("depth", &Sloped::depth)
      .field("gamma", &Sloped::gamma);
  value_object<GroupExcess>("GroupExcess").field("excess", &GroupExcess::excess).field("error", &GroupExcess::error);
  value_object<GeneEvidence>("GeneEvidence")
      .field("group", &GeneEvidence::group)
      .field("excess", &GeneEvidence::excess)
      .field("low", &GeneEvidence::low)
      .field("high", &GeneEvidence::high)
      .field("p", &GeneEvidence::p)
      .field("adjustedP", &GeneEvidence::adjusted_p);
  function("groupExcess", &excess_in_groups);
  function("geneEvidence", &gene_evidence);
}

EMSCRIPTEN_BINDINGS(direction) {
  function(
      "restingOdds", +[](const PackedCounts& counts, const Selection& selection) {
        return resting_odds(Sample(counts, selection), counts.header().cells);
      });
  function(
      "labelCorrelations", +[](const PackedCounts& counts, const Selection& selection, const Preprocessed& whole,
                               const std::vector<Index>& genes) {
        return label_correlations(Sample(counts, selection).read(genes), whole.neighbours, whole.depth);
      });
  function(
      "rareGeneCount", +[](const PackedCounts& counts, const Selection& selection) {
        return rare_gene_count(Sample(counts, selection));
      });

  value_object<OwnField>("OwnField").field("ms", &OwnField::ms).field("velocity", &OwnField::velocity);
  value_object<Excess>("Excess")
      .field("genes", &Excess::genes)
      .field("ms", &Excess::ms)
      .field("velocity", &Excess::velocity)
      .field("resting", &Excess::resting)
      .field("judged", &Excess::judged);
  function(
      "excessOver", +[](const Velocities& fit, const std::vector<Velocities>& twins, const MethodOptions& method) {
        return excess_over(fit, twins, *make_method(method));
      });
  function("topGenes", &top_genes);
  function("withoutGenes", &without_genes);
  function(
      "restingArrows", +[](const Excess& excess, const Neighbours& neighbours, const Points& map,
                           const MethodOptions& method, bool of_excess) {
        return arrows_of(excess.ms, of_excess ? excess.values() : excess.resting, neighbours, map,
                         *make_method(method));
      });
  function("meanSquares", &mean_squares);
  function("arrowGrid", &arrow_grid);
  bind_tests();
}

}  // namespace
}  // namespace velosplit
