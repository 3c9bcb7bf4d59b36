#pragma once

#include "embedding/arrows.hpp"
#include "velocity/method.hpp"

namespace velosplit {

/// What needs all of a fit's genes at once.
struct Field {
  std::vector<Index> genes;  ///< The velocity genes, as positions in the file.
  Points arrows;
  ArrowGrid grid;
  std::vector<float> local_coherence;
  std::vector<Index> root_region;  ///< Empty unless asked for.
};

Field velocity_field(const Velocities& velocities, const Neighbours& neighbours, const Points& map,
                     const Method& method, bool with_root);

}  // namespace velosplit
