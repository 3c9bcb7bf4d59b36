#pragma once

#include "counts/packed_counts.hpp"

namespace velosplit {

/// Each cell's molecules over all genes.
PerLayer<std::vector<float>> cell_depths(const PackedCounts& counts);

/// The cells that have molecules in both layers, and in each at least this share of the typical depth of their own
/// sample and group. Normalising would blow a shallower cell's few molecules up into outliers that bend every gene's
/// slope. A cell whose group is `ungrouped` is judged against its sample.
std::vector<Index> deep_enough(const PerLayer<std::vector<float>>& depth, double least_share,
                               const std::vector<Index>& sample, const std::vector<Index>& group, Index ungrouped);

}  // namespace velosplit
