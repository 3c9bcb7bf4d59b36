#pragma once

#include <cstdint>

#include "preprocess/graph.hpp"

namespace velosplit {

/// The edges that one fit drew between groups or between cells. They ascend, and each has `from` below `to`.
struct Forest {
  std::vector<std::uint8_t> held;  ///< For each node, whether the fit had it.
  std::vector<Index> from;
  std::vector<Index> to;
};

struct Link {
  float length = 0;
  Index from = 0;
  Index to = 0;

  auto operator<=>(const Link&) const = default;
};

/// Takes the links in the order given, leaving out those that would close a loop.
Forest spanning_forest(std::vector<std::uint8_t> held, const std::vector<Link>& links);

/// The minimum spanning forest of the neighbour graph.
Forest cell_forest(const Neighbours& neighbours);

/// For each node, a number that it shares with exactly the nodes that the forest joins it to.
std::vector<Index> components_of(const Forest& forest);

}  // namespace velosplit
