#pragma once

#include "direction/excess.hpp"

namespace velosplit {

/// Whether the excess velocity points along some steps between neighbours, or against them.
struct Flow {
  /// A gene's vote is its part of the cosine between the excess and a step, summed over the steps. This is the votes
  /// for less those against, over all votes: from -1 to 1.
  float net = 0;
  /// The same for the method's own velocities.
  float raw = 0;
  /// Two-sided, from flipping the signs of whole genes.
  double p = 1;
  /// Over all the flows tested together. It is no lower than the p-value of the directed signal, and is 1 if the
  /// method's own velocities point the other way.
  double adjusted_p = 1;
  /// The flow is called exactly if the size of `net` is above this.
  float null = 1;
};

/// Where the neighbour graph joins two groups. `from` is below `to`, and the flow is positive from the one to the
/// other.
struct Boundary : Flow {
  Index from = 0;
  Index to = 0;
  Index cells = 0;  ///< Those with a neighbour on the other side.
};

struct FlowOptions {
  std::uint32_t seed = 0;
  double signal_p = 0;  ///< Nothing is called unless the directed signal is.
};

/// Cells with a group of `groups` or more are on no boundary. A boundary needs five cells on each side.
std::vector<Boundary> boundary_flows(const Excess& excess, const Neighbours& neighbours,
                                     const std::vector<Index>& group, Index groups, const FlowOptions& options);

/// The flow towards later cells: in each of `parts` equal stretches of an order, and last in all of it. Ranks run from
/// 0 to 1, or are missing.
std::vector<Flow> flows_along(const Excess& excess, const Neighbours& neighbours, const std::vector<float>& rank,
                              Index parts, const FlowOptions& options);

/// The refits that have a boundary, those whose flow across it has the full fit's sign, and those of them that call it.
struct SignTally {
  Index of = 0;
  Index kept = 0;
  Index clear = 0;
};

SignTally sign_tally(const Flow& full, const std::vector<Flow>& refits);

}  // namespace velosplit
