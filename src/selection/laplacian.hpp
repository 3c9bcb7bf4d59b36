#pragma once

#include "preprocess/gene_block.hpp"
#include "selection/transitions.hpp"

namespace velosplit {

/// Chung's quotient for each of 16 genes: half the mean squared change in one step of the chain, over the variance,
/// both under its stationary distribution. It is low for a gene that is smooth along the flow, or along its reverse,
/// and missing for one that does not vary. `values` has a row for each of the chain's cells.
Lanes laplacian_scores(const Chain& chain, const Panel& values);

/// The same for ln(1 + normalised spliced) of a block's genes.
std::vector<float> laplacian_scores(const Chain& chain, const GeneCounts& spliced, const std::vector<float>& depth);

}  // namespace velosplit
