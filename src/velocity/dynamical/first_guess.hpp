#pragma once

#include "velocity/dynamical/phase_plane.hpp"

namespace velosplit {

/// Rates that put the steady state at the highest cells.
Rates first_guess(const PhasePlane& plane);

}  // namespace velosplit
