#pragma once

#include "intervals/refits.hpp"

namespace velosplit {

struct GeneIntervals {
  Spread gamma;
  /// For each of the job's places. A watched cell's interval is its own, as in `low` and `high`.
  std::vector<float> velocity;
  std::vector<Spread> velocity_spread;
  /// The shares of cells whose interval lies wholly above and below zero.
  float rising = 0;
  float falling = 0;
  /// For each cell; empty unless asked for.
  std::vector<float> low;
  std::vector<float> high;
};

/// Joins the tasks' shares, in order, into intervals for each gene of the block.
std::vector<GeneIntervals> bootstrap_intervals(const GeneBlock& block, const Graph& neighbourhoods,
                                               const BootstrapJob& job, const std::vector<Refits>& shares,
                                               bool with_cells);

/// A neighbourhood of zeros never varies under resampling. This variance stands for one unseen molecule per layer.
inline float variance_floor(float gamma, Index neighbourhood) {
  return (1 + gamma * gamma) / (static_cast<float>(neighbourhood) * static_cast<float>(neighbourhood));
}

}  // namespace velosplit
