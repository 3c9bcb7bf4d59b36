#pragma once

#include "velocity/arrows.hpp"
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

/// The velocity graph over the method's velocity genes.
Graph velocity_graph_of(const Velocities& velocities, const Neighbours& neighbours, const Method& method);

/// Each cell's arrow for any velocities, under the method's conventions. The matrices run gene after gene.
Points arrows_of(std::span<const float> ms, std::span<const float> velocity, const Neighbours& neighbours,
                 const Points& map, const Method& method);

Field velocity_field(const Velocities& velocities, const Neighbours& neighbours, const Points& map,
                     const Method& method, bool with_root);

}  // namespace velosplit
