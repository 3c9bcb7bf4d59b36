// Splitting the counts, and comparing the halves.
#pragma once

#include "coherence/replicate.hpp"
#include "split/cell_aware_dispersion.hpp"
#include "split/diagnostics.hpp"
#include "split/paper_dispersion.hpp"
#include "tasks/fit.hpp"
#include "velocity/local_coherence.hpp"

namespace velosplit::tasks {

template <typename Compute>
auto per_layer(Compute compute) {
  return PerLayer<decltype(compute(Layer::spliced))>{compute(Layer::spliced), compute(Layer::unspliced)};
}

inline PerLayer<std::vector<float>> paper_sizes(const PackedCounts& counts, const Selection& selection,
                                                const std::vector<Index>& genes) {
  return per_layer([&](Layer layer) { return velosplit::paper_sizes(Sample(counts, selection).read(layer, genes)); });
}

inline LocalMeans local_means(const Prepared& whole, Layer layer) {
  return {whole.preprocessed.neighbours, whole.preprocessed.depth[layer]};
}

inline PerLayer<std::vector<float>> cell_aware_sizes(const PackedCounts& counts, const Prepared& whole,
                                                     const std::vector<Index>& genes) {
  const PerLayer<GeneCounts> block = Sample(counts, whole.selection).read(genes);
  return per_layer([&](Layer layer) { return velosplit::cell_aware_sizes(block[layer], local_means(whole, layer)); });
}

inline std::vector<PerLayer<SplitDiagnostics>> diagnose_split(const PackedCounts& counts, const Prepared& whole,
                                                              const GeneBlocks& blocks, const Split& split) {
  const Sample sample(counts, whole.selection);
  const PerLayer<LocalMeans> means = per_layer([&](Layer layer) { return local_means(whole, layer); });
  const std::vector<Index> order = patchwise_order(whole.preprocessed.neighbours);
  std::vector<PerLayer<SplitDiagnostics>> found(blocks.size());
  std::ranges::transform(blocks, found.begin(), [&](const std::vector<Index>& genes) {
    const auto halves = sample.read_halves(genes, split);
    return per_layer([&](Layer layer) { return velosplit::diagnose_split(halves[layer], means[layer], order); });
  });
  return found;
}

inline ComparedHalves compare_halves(const PackedCounts& counts, const Selection& selection, const Split& split,
                                     const std::vector<Preprocessed>& halves, const GeneBlocks& blocks,
                                     const MethodOptions& method, const std::vector<Pairing>& pairings,
                                     const std::vector<Index>& kept_genes) {
  return velosplit::compare_halves(Sample(counts, selection), split, halves, blocks, *make_gene_method(method),
                                   pairings, kept_genes);
}

inline std::vector<float> local_coherence(const std::vector<float>& velocity, const Neighbours& neighbours) {
  return velosplit::local_coherence(CellVectors(velocity, neighbours.lists()), neighbours);
}

}  // namespace velosplit::tasks
