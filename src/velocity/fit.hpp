#pragma once

#include "velocity/method.hpp"

namespace velosplit {

/// What a fit says of each gene of a block.
struct Slopes {
  std::vector<float> gamma;
  std::vector<float> r2;
  std::vector<float> speed;  ///< The root mean square of the velocity over cells.
  std::vector<std::uint8_t> used;
};

/// What later stages need of a block. The matrices hold the used genes only, gene after gene.
struct KeptFit {
  Slopes slopes;
  std::vector<float> ms;
  std::vector<float> velocity;
};

/// Every matrix of a block, for all of its genes, gene after gene.
struct FitLayers {
  Slopes slopes;
  PerLayer<std::vector<float>> normalised;
  std::vector<float> logged;  ///< ln(1 + normalised spliced).
  PerLayer<std::vector<float>> moments;
  std::vector<float> velocity;
};

KeptFit kept_fit(const GeneBlock& block, const Neighbours& neighbours, const Method& method);
FitLayers fit_layers(const GeneBlock& block, const Neighbours& neighbours, const Method& method);

}  // namespace velosplit
