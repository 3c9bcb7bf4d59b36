#pragma once

#include "preprocess/graph.hpp"

namespace velosplit {

/// What an edge of the velocity graph counts for. One that points backwards pushes the other way.
float signed_weight(float correlation);
/// Each cell's correlation with itself: a cell whose best edge is weak mostly stays where it is.
std::vector<float> self_scores(const Graph& graph);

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
