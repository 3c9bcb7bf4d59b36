#pragma once

#include <span>
#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

/// Of a gene's normalised, unlogged spliced values; the variance divides by n - 1.
struct MeanVariance {
  double mean = 0;
  double variance = 0;
};

/// The positions, ascending, of the `count` genes whose variance stands out most among genes of similar mean
/// (the Seurat flavour). Genes tied at the cut are all kept.
std::vector<Index> most_variable(std::span<const MeanVariance> genes, Index count);

}  // namespace velosplit
