#pragma once

#include "velocity/method.hpp"

namespace velosplit {

struct KeptFit {
  Slopes slopes;
  std::vector<float> speed;  ///< Per gene, the root mean square of Mu - gamma Ms over cells.
  Velocities velocities;
  Training training;
};

KeptFit kept_fit(const FitInput& input, const Method& method);

/// Genes in the blocks that fit in memory at once.
using GeneBlocks = std::vector<std::vector<Index>>;

/// One fit for each block, on a graph that is made once.
std::vector<KeptFit> kept_fits(const Sample& sample, const Preprocessed& preprocessed, const GeneBlocks& blocks,
                               const GeneMethod& method, bool with_velocities);

/// Keeps only the genes that `keep` lists, which ascends.
Velocities used_velocities(const BlockFit& fit, std::span<const Index> genes, std::span<const Index> keep);

/// The same for velocities already kept.
Velocities with_genes(const Velocities& velocities, const std::vector<Index>& keep);

/// A block's matrices that need no fitting, gene after gene.
struct BlockLayers {
  PerLayer<std::vector<float>> normalised;
  std::vector<float> logged;  ///< ln(1 + normalised spliced).
  PerLayer<std::vector<float>> moments;
  std::vector<float> residual;  ///< Mu - gamma Ms.
};

BlockLayers block_layers(const GeneBlock& block, const Neighbours& neighbours, const std::vector<float>& gamma);

}  // namespace velosplit
