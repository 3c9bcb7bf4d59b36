#pragma once

#include "preprocess/preprocess.hpp"
#include "preprocess/smoother.hpp"

namespace velosplit {

/// Values of some genes in every cell: gene g is lane g % 16 of panel g / 16, and spare lanes are zero.
using Panels = std::vector<Panel>;

/// Normalised, unsmoothed expression of the genes that are fitted together.
struct GeneBlock {
  Index genes = 0;
  PerLayer<Panels> expression;
};

GeneBlock normalised_block(const PerLayer<GeneCounts>& counts, const PerLayer<std::vector<float>>& depth);
GeneBlock normalised_block(const Sample& sample, std::span<const Index> genes,
                           const PerLayer<std::vector<float>>& depth);

/// Each count times its cell's factor.
Panels to_panels(const GeneCounts& counts, std::span<const float> factors);
inline Panels to_panels(const GeneCounts& counts) { return to_panels(counts, std::vector<float>(counts.width, 1)); }

/// Up to 16 chosen genes, as one panel.
Panel gathered(const Panels& panels, std::span<const Index> genes);

/// The chosen genes' values, gene after gene.
std::vector<float> gene_major(const Panels& panels, std::span<const Index> genes);

void set_gene(Panels& panels, Index gene, std::span<const float> values);

/// Mu - gamma Ms.
Panels residuals(const PerLayer<Panels>& moments, const std::vector<float>& gamma);

/// The cells that a fit sees and how they are smoothed: all cells once, or a bootstrap resample.
struct Draw {
  std::vector<Index> cells;  ///< Those drawn at least once.
  std::vector<float> times;  ///< How often each of those was drawn.
  Smoother smooth;

  explicit Draw(const Graph& neighbourhoods);
  /// `all` has every cell once.
  Draw(const Smoother& all, std::span<const float> times_drawn);
};

PerLayer<Panels> smoothed(const GeneBlock& block, const Draw& draw);

}  // namespace velosplit
