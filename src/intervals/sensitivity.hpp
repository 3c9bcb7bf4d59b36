#pragma once

#include "velocity/method.hpp"

namespace velosplit {

// These take a block of one gene.

/// The slope when only some cells are smoothed and fitted, on the fixed graph; missing if that fails.
float slope_on(const GeneBlock& gene, const GeneFlags& used, const Graph& neighbourhoods, const GeneMethod& method,
               const std::vector<Index>& cells);

/// The few cells whose own counts have the most leverage on a slope: those worth leaving out one at a time.
std::vector<Index> leverage_candidates(const GeneBlock& gene, const Graph& neighbourhoods, float gamma);

/// Orders cells by how far the slope moves from `gamma` when each is left out, the farthest first.
std::vector<Index> by_influence(const std::vector<Index>& cells, const std::vector<float>& slopes_without, float gamma);

}  // namespace velosplit
