#pragma once

#include "preprocess/graph.hpp"

namespace velosplit {

/// One time from 0 to 1 that the genes share. `gene_times` runs gene after gene, and `smoothing` averages over
/// neighbourhoods. It starts from the four cells of the root region that are earliest over all genes.
std::vector<float> latent_time(std::vector<float> gene_times, const Graph& smoothing, std::vector<Index> root_region);

}  // namespace velosplit
