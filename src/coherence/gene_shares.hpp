#pragma once

#include "base/sparse.hpp"

namespace velosplit {

/// The genes that both halves of one split use, with each one's part of the mean cosine and the halves' correlation.
struct SplitGenes {
  std::vector<Index> genes;
  std::vector<float> contribution;
  std::vector<float> agreement;
};

/// The genes of any split, by falling share of the cosine. The shares are missing unless that cosine is positive.
struct GeneShares {
  std::vector<Index> gene;
  std::vector<float> agreement;  ///< The mean over the splits that use the gene.
  std::vector<float> share;
  Index carrying_half = 0;  ///< How many of the first genes make up half of the cosine.
};

GeneShares gene_shares(const std::vector<SplitGenes>& splits);

/// Of a fit's genes, those that both halves use in under half of the splits. Coherence says little about them.
struct UnseenSpeed {
  double share = 0;          ///< Of the sum of all the genes' squared speeds.
  std::vector<Index> genes;  ///< The fastest first: as many as hold nine tenths of that.
};

/// `velocities` run gene after gene.
UnseenSpeed unseen_speed(const std::vector<Index>& genes, const std::vector<float>& velocities,
                         const std::vector<SplitGenes>& splits);

}  // namespace velosplit
