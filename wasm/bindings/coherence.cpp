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
  RECORD(SplitDiagnostics, mean, zero_share, raw_correlation, residual_correlation);
  record_layers<SplitDiagnostics>("LayerDiagnostics");
  on_counts().function("diagnoseSplit", &tasks::diagnose_split);
}

EMSCRIPTEN_BINDINGS(coherence) {
  bind_splitting();
  RECORD(CosineSums, first_squares, second_squares, matched_products, paired_products, either, genes, agreement,
         products);
  RECORD(Cosines, cell, paired, contribution);
  RECORD(ComparedHalves, sums, first, second);
  function("shuffledPairing", &shuffled_pairing);
  on_counts().function("compareHalves", &tasks::compare_halves);
  function("cosineSums", &cosine_sums);
  function("cosines", &cosines);
  function("localCoherence", &tasks::local_coherence);

  RECORD(SplitGenes, genes, contribution, agreement);
  RECORD(GeneShares, gene, agreement, share, carrying_half);
  RECORD(UnseenSpeed, share, genes);
  function("geneShares", &gene_shares);
  function("unseenSpeed", &unseen_speed);

  RECORD(TestedCorrelation, value, log10_p, significant);
  RECORD(SeedPair, first, second, pearson, uncentred);
  function(
      "spearman", +[](const std::vector<float>& a, const std::vector<float>& b) {
        return pearson(normalised_ranks(a), normalised_ranks(b));
      });
  function("seedAgreement", &seed_agreement);
}

}  // namespace
}  // namespace velosplit
