#pragma once

#include "preprocess/preprocess.hpp"

namespace velosplit {

constexpr Index controls_per_gene = 2;

/// What controls are matched on, for each gene.
struct GeneFeatures {
  std::vector<float> spliced;  ///< The share of cells that have any.
  std::vector<float> unspliced;
  std::vector<float> r2;  ///< Of the steady-state fit; 0 where there is none.
};

GeneFeatures gene_features(const Sample& sample, const Preprocessed& preprocessed, std::span<const Index> genes);

struct Controls {
  /// One for each of a gene's controls, and each ascending. They are fitted apart, since coherence depends on the
  /// number of genes.
  std::vector<std::vector<Index>> sets;
  Index exact = 0;  ///< How many come from their informative gene's own grid point.
};

/// Each gene goes to the nearest of 4 x 4 x 4 even points over the informative genes' range. Each point draws its
/// controls from its own other genes, and then from the nearest points'. Throws InputError if there are too few.
Controls matched_controls(const GeneFeatures& features, const std::vector<Index>& informative, std::uint32_t seed,
                          Index replicate);

}  // namespace velosplit
