#pragma once

#include "direction/excess.hpp"

namespace velosplit {

struct GroupSignal {
  /// How much more the genes agree on a step than they do with random signs. 1 is no signal. Missing with too few
  /// cells, or no velocity genes.
  float ratio = missing;
  double p = 1;
  double adjusted_p = 1;  ///< Over the groups and all cells together.
};

struct Signal {
  float ratio = missing;  ///< Over all cells.
  double p = 1;           ///< Of no signal anywhere: neither over all cells nor in any group.
  std::vector<GroupSignal> groups;
};

/// Whether the genes' excess velocities agree on where each cell goes next. It needs no boundary and no order.
/// If another method is judged, only the part of each step that lies along that method's arrows counts.
Signal directed_signal(const Excess& excess, const Neighbours& neighbours, const std::vector<Index>& group,
                       Index groups, std::uint32_t seed);

}  // namespace velosplit
