#pragma once

#include "preprocess/neighbours.hpp"
#include "velocity/method.hpp"

namespace velosplit {

/// Where the neighbour graph joins two groups. `from` is below `to`.
struct Boundary {
  Index from = 0;
  Index to = 0;
  Index cells = 0;  ///< Those with a neighbour on the other side.
  /// From -1 to 1, and positive from `from` to `to`. It is the steps across in that direction less those back, over
  /// all steps across, once the same count with every velocity reversed is taken away.
  float net = 0;
  /// The size of net flow that is passed one time in twenty if each gene's velocity takes a random sign.
  float null = 0;
};

/// Cells with a group of `groups` or more are on no boundary. A boundary needs five cells on each side.
std::vector<Boundary> boundary_flows(const Velocities& velocities, const Neighbours& neighbours, const Method& method,
                                     const std::vector<Index>& group, Index groups, std::uint32_t seed);

}  // namespace velosplit
