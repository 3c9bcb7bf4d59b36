#pragma once

#include "velocity/dynamical/phase_plane.hpp"

namespace velosplit {

struct Recovery {
  Rates rates;
  CellValues time;
  /// Each cell's term of the loss.
  CellValues error;
  /// The share by which the last three stages lowered the loss.
  float last_gain = 0;
};

/// Fits one gene by scVelo's short, fixed schedule. That is the model as it is published and used: it stops near its
/// first guess, well before the loss converges, and an optimiser that converged would give other answers.
Recovery recover_dynamics(const PhasePlane& plane);

}  // namespace velosplit
