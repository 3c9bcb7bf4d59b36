#pragma once

#include "counts/counts.hpp"

namespace velosplit {

/// For each group, each gene's Wilcoxon z against all other cells, on counts scaled to one depth. Ties take their mean
/// rank, and the variance is not corrected for them. It is missing for a group of no cells, or of all.
std::vector<std::vector<float>> wilcoxon_scores(const GeneCounts& counts, const std::vector<float>& depth,
                                                const std::vector<Index>& group, Index groups);

}  // namespace velosplit
