#pragma once

#include "preprocess/graph.hpp"

namespace velosplit {

/// Each cell's expected step on a two-dimensional map, less the step that its neighbours' layout alone would give.
Points embedded_arrows(const Graph& velocity_graph, const Points& map);

/// Arrows averaged at the nodes of a square grid over the map. Nodes with too few cells nearby are missing.
struct ArrowGrid {
  float left = 0;
  float bottom = 0;
  float step = 0;
  Index columns = 0;
  Index rows = 0;
  std::vector<float> dx;  ///< Row after row, from the bottom.
  std::vector<float> dy;
};

ArrowGrid arrow_grid(const Points& map, const Points& arrows);

}  // namespace velosplit
