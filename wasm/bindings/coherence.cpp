// Splitting and comparing the halves.
#include "tasks/coherence.hpp"
#include "coherence/gene_shares.hpp"
#include "coherence/seed_agreement.hpp"
#include "containers.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

void bind_splitting() {
  on_counts().function("paperSizes", &tasks::paper_sizes);
  on_counts().function("cellAwareSizes", &tasks::cell_aware_sizes);
  record_layers<GeneCounts>("LayerCounts");
  on_counts().function("selectedCounts", &tasks::selected_counts);
  record<SplitDiagnostics>("SplitDiagnostics")
      .field("mean", &SplitDiagnostics::mean)
      .field("zeroShare", &SplitDiagnostics::zero_share)
      .field("rawCorrelation", &SplitDiagnostics::raw_correlation)
      .field("residualCorrelation", &SplitDiagnostics::residual_correlation);
  record_layers<SplitDiagnostics>("LayerDiagnostics");
  on_counts().function("diagnoseSplit", &tasks::diagnose_split);
}

EMSCRIPTEN_BINDINGS(coherence) {
  bind_splitting();
  record<CosineSums>("CosineSums")
      .field("firstSquares", &CosineSums::first_squares)
      .field("secondSquares", &CosineSums::second_squares)
      .field("matchedProducts", &CosineSums::matched_products)
      .field("pairedProducts", &CosineSums::paired_products)
      .field("either", &CosineSums::either)
      .field("genes", &CosineSums::genes)
      .field("agreement", &CosineSums::agreement)
      .field("products", &CosineSums::products);
  record<Cosines>("Cosines")
      .field("cell", &Cosines::cell)
      .field("paired", &Cosines::paired)
      .field("contribution", &Cosines::contribution);
  record<tasks::ComparedHalves>("ComparedHalves")
      .field("sums", &tasks::ComparedHalves::sums)
      .field("halves", &tasks::ComparedHalves::halves);
  function("shuffledPairing", &shuffled_pairing);
  on_counts().function("compareHalves", &tasks::compare_halves);
  function("cosineSums", &cosine_sums);
  function("cosines", &cosines);
  function("localCoherence", &tasks::local_coherence);

  record<SplitGenes>("SplitGenes")
      .field("genes", &SplitGenes::genes)
      .field("contribution", &SplitGenes::contribution)
      .field("agreement", &SplitGenes::agreement);
  record<GeneShares>("GeneShares")
      .field("gene", &GeneShares::gene)
      .field("agreement", &GeneShares::agreement)
      .field("share", &GeneShares::share)
      .field("carryingHalf", &GeneShares::carrying_half);
  record<UnseenSpeed>("UnseenSpeed").field("share", &UnseenSpeed::share).field("genes", &UnseenSpeed::genes);
  function("geneShares", &gene_shares);
  function("unseenSpeed", &unseen_speed);

  record<TestedCorrelation>("TestedCorrelation")
      .field("value", &TestedCorrelation::value)
      .field("log10P", &TestedCorrelation::log10_p)
      .field("significant", &TestedCorrelation::significant);
  record<SeedPair>("SeedPair")
      .field("first", &SeedPair::first)
      .field("second", &SeedPair::second)
      .field("pearson", &SeedPair::pearson)
      .field("uncentred", &SeedPair::uncentred);
  function("pearson", +[](const std::vector<float>& a, const std::vector<float>& b) { return pearson(a, b); });
  function("seedAgreement", &seed_agreement);
}

}  // namespace
}  // namespace velosplit
