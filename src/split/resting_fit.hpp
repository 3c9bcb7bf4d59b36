#pragma once

#include "counts/sample.hpp"
#include "preprocess/neighbours.hpp"

namespace velosplit {

/// The odds under which every gene and every cell of the sample expects as many unspliced molecules as it has.
/// The correlations are left empty.
RestingModel resting_odds(const Sample& sample, Index file_cells);

/// For each gene, the correlation of labels that makes a twin's two layers share as much noise as the sample's do.
std::vector<float> label_correlations(const PerLayer<GeneCounts>& counts, const Neighbours& neighbours,
                                      const PerLayer<std::vector<float>>& depth);

}  // namespace velosplit
