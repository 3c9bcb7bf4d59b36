#pragma once

#include "velocity/dynamical/recovery.hpp"

namespace velosplit {

/// One gene's fit, on a time scale in which its cells span 20 units.
struct GeneDynamics {
  Rates rates;
  float likelihood = 0;  ///< scVelo's score of the fit, not a probability.
  float last_gain = 0;
  std::vector<float> time;  ///< Smoothed.
  /// From the curve at each cell's time, not from the cell's own values; 0 for cells that are at rest or far from it.
  std::vector<float> velocity;
  /// Each cell's smoothed values less the curve's at its own, unsmoothed time.
  std::vector<float> unspliced_residual;
  std::vector<float> spliced_residual;
};

/// None if the fit ran off to rates that are not positive and finite.
std::optional<Recovery> checked_recovery(const PhasePlane& plane);

GeneDynamics gene_dynamics(const PhasePlane& plane, const Recovery& recovery);

}  // namespace velosplit
