#pragma once

#include "velocity/method.hpp"

namespace velosplit {

struct BootstrapOptions {
  std::uint32_t seed = 0;
  Index resamples = 0;
};

/// 95% intervals for a block of genes, conditional on the neighbour graph and on which genes are used.
struct Intervals {
  BlockFit fit;  ///< On all cells.
  std::vector<float> gamma_low;
  std::vector<float> gamma_high;
  Panels margin;               ///< A cell's interval is its velocity plus or minus this.
  std::vector<float> rising;   ///< Per gene: the share of cells whose interval lies above zero.
  std::vector<float> falling;  ///< The same, below zero.
};

/// How often each cell is drawn in one resample. Every block of genes sees the same resamples.
std::vector<float> bootstrap_draws(Index cells, std::uint32_t seed, Index resample);

/// Draws cells with replacement, smooths again on the fixed graph, and refits. Resampling the smoothed values instead
/// would treat them as independent, and its intervals would be far too narrow.
Intervals bootstrap(const GeneBlock& block, const Graph& neighbourhoods, const Method& method,
                    const BootstrapOptions& options);

}  // namespace velosplit
