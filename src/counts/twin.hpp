#pragma once

#include <span>

#include "counts/counts.hpp"

namespace velosplit {

/// How molecules divide between the layers when nothing moves. A molecule's odds of being unspliced are its gene's
/// odds times its cell's. All three cover the whole file.
struct RestingModel {
  std::vector<float> gene_odds;
  std::vector<float> cell_odds;
  /// For each gene, the correlation between the labels of two of its molecules in one cell.
  std::vector<float> correlation;
};

/// Names one resting twin: the same molecules, with the labels spliced and unspliced dealt again from a resting model.
/// A twin is never stored: this regenerates it.
struct Twin {
  std::uint32_t seed = 0;
  Index replicate = 0;
  RestingModel model;
};

/// Spliced plus unspliced.
GeneCounts totals_of(const PerLayer<GeneCounts>& counts);

/// The twin's layers, which may list zeros. `genes` and the cell indices are the file's own, and key the draws.
PerLayer<GeneCounts> dealt_again(GeneCounts totals, std::span<const Index> genes, const Twin& twin);

}  // namespace velosplit
