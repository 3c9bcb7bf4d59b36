// Choosing between methods.
#pragma once

#include "selection/controls.hpp"
#include "selection/enrichment.hpp"
#include "selection/laplacian.hpp"
#include "selection/markers.hpp"
#include "tasks/fit.hpp"

namespace velosplit::tasks {

inline std::vector<std::vector<float>> wilcoxon_scores(const PackedCounts& counts, const Selection& selection,
                                                       const std::vector<float>& depth, const std::vector<Index>& genes,
                                                       const std::vector<Index>& group, Index groups) {
  return velosplit::wilcoxon_scores(Sample(counts, selection).read(Layer::spliced, genes), depth, group, groups);
}

inline GeneFeatures gene_features(const PackedCounts& counts, const Prepared& cells, const std::vector<Index>& genes) {
  return velosplit::gene_features(Sample(counts, cells.selection), cells.preprocessed, genes);
}

inline Graph transition_matrix(const Directed& fit) {
  return velosplit::transition_matrix(fit.velocities, fit.neighbours, *make_method(fit.method));
}

inline std::vector<float> laplacian_scores(const PackedCounts& counts, const Selection& selection,
                                           const std::vector<float>& depth, const std::vector<Index>& genes,
                                           const Chain& chain) {
  return velosplit::laplacian_scores(chain, Sample(counts, selection).read(Layer::spliced, genes), depth);
}

/// Sets of one size share their random sets, so they come together.
inline std::vector<Enrichment> enrich(const std::vector<float>& weights,
                                      const std::vector<std::vector<std::vector<Index>>>& sets_by_size,
                                      std::uint32_t seed) {
  std::vector<Enrichment> all;
  for (const auto& sets : sets_by_size)
    std::ranges::copy(velosplit::enrich(weights, sets, seed), std::back_inserter(all));
  return all;
}

}  // namespace velosplit::tasks
