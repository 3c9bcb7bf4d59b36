// Splitting and comparing the halves. wasm/core/coherence.ts has the matching types.
#include "coherence/replicate.hpp"
#include "coherence/seed_agreement.hpp"
#include "containers.hpp"
#include "split/cell_aware_dispersion.hpp"
#include "split/diagnostics.hpp"
#include "split/paper_dispersion.hpp"
#include "stats/summary.hpp"
#include "velocity/fit.hpp"

namespace velosplit {
namespace {

using emscripten::function;
using emscripten::value_object;

template <typename Compute>
auto per_layer(Compute compute) {
  return PerLayer<decltype(compute(Layer::spliced))>{compute(Layer::spliced), compute(Layer::unspliced)};
}

void bind_splitting() {
  function(
      "paperSizes", +[](const PackedCounts& counts, const Selection& selection, const std::vector<Index>& genes) {
        return per_layer([&](Layer layer) { return paper_sizes(Sample(counts, selection).read(layer, genes)); });
      });
  function(
      "cellAwareSizes", +[](const PackedCounts& counts, const Selection& selection, const Preprocessed& whole,
                            const std::vector<Index>& genes) {
        const PerLayer<GeneCounts> block = Sample(counts, selection).read(genes);
        return per_layer([&](Layer layer) {
          return cell_aware_sizes(block[layer], LocalMeans(whole.neighbours, whole.depth[layer]));
        });
      });
  value_object<PerLayer<GeneCounts>>("LayerCounts")
      .field("spliced", &PerLayer<GeneCounts>::spliced)
      .field("unspliced", &PerLayer<GeneCounts>::unspliced);
  function(
      "selectedCounts", +[](const PackedCounts& counts, const Selection& selection, const std::vector<Index>& genes) {
        return Sample(counts, selection).read(genes);
      });
  value_object<SplitDiagnostics>("SplitDiagnostics")
      .field("mean", &SplitDiagnostics::mean)
      .field("zeroShare", &SplitDiagnostics::zero_share)
      .field("rawCorrelation", &SplitDiagnostics::raw_correlation)
      .field("residualCorrelation", &SplitDiagnostics::residual_correlation);
  value_object<PerLayer<SplitDiagnostics>>("LayerDiagnostics")
      .field("spliced", &PerLayer<SplitDiagnostics>::spliced)
      .field("unspliced", &PerLayer<SplitDiagnostics>::unspliced);
  function(
      "diagnoseSplit", +[](const PackedCounts& counts, const Selection& selection, const Preprocessed& whole,
                           const std::vector<Index>& genes, const Split& split) {
        const auto halves = Sample(counts, selection).read_halves(genes, split);
        return per_layer([&](Layer layer) {
          return diagnose_split(halves[layer], LocalMeans(whole.neighbours, whole.depth[layer]));
        });
      });
}

struct Comparison {
  CosineSums sums;
  std::vector<Velocities> halves;  ///< Of the genes asked for.
};

Comparison compare_halves(const PackedCounts& counts, const Selection& selection, const Split& split,
                          const std::vector<Preprocessed>& halves, const std::vector<Index>& genes,
                          const MethodOptions& method, const std::vector<Pairing>& pairings,
                          const std::vector<Index>& kept_genes) {
  const Sample sample(counts, selection);
  const auto [first, second] =
      fit_halves(sample, split, genes, {&halves.at(0), &halves.at(1)}, *make_gene_method(method));
  return {cosine_sums(first, second, sample.cells(), pairings),
          {with_genes(first, kept_genes), with_genes(second, kept_genes)}};
}

EMSCRIPTEN_BINDINGS(coherence) {
  bind_splitting();
  value_object<CosineSums>("CosineSums")
      .field("firstSquares", &CosineSums::first_squares)
      .field("secondSquares", &CosineSums::second_squares)
      .field("matchedProducts", &CosineSums::matched_products)
      .field("pairedProducts", &CosineSums::paired_products)
      .field("either", &CosineSums::either)
      .field("genes", &CosineSums::genes)
      .field("agreement", &CosineSums::agreement)
      .field("products", &CosineSums::products);
  value_object<Cosines>("Cosines")
      .field("cell", &Cosines::cell)
      .field("paired", &Cosines::paired)
      .field("contribution", &Cosines::contribution);
  value_object<Comparison>("Comparison").field("sums", &Comparison::sums).field("halves", &Comparison::halves);
  function("shuffledPairing", &shuffled_pairing);
  function("compareHalves", &compare_halves);
  function("cosineSums", &cosine_sums);
  function("cosines", &cosines);

  value_object<TestedCorrelation>("TestedCorrelation")
      .field("value", &TestedCorrelation::value)
      .field("log10P", &TestedCorrelation::log10_p)
      .field("significant", &TestedCorrelation::significant);
  value_object<SeedPair>("SeedPair")
      .field("first", &SeedPair::first)
      .field("second", &SeedPair::second)
      .field("pearson", &SeedPair::pearson)
      .field("uncentred", &SeedPair::uncentred);
  function("pearson", +[](const std::vector<float>& a, const std::vector<float>& b) { return pearson(a, b); });
  function("seedAgreement", &seed_agreement);
}

}  // namespace
}  // namespace velosplit
