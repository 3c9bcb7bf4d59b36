#pragma once

#include "preprocess/graph.hpp"
#include "velocity/cell_vectors.hpp"
#include "velocity/method.hpp"

namespace velosplit {

/// The chance of a step from each cell to each neighbour, either way round, as in CellRank's velocity kernel: a softmax
/// of the correlation between the velocity and the change in Ms, over the median size of those correlations.
Graph transition_matrix(const CellVectors& ms, CellVectors velocity, const Neighbours& neighbours);

/// The same for a fit, over its method's velocity genes.
Graph transition_matrix(const Velocities& velocities, const Neighbours& neighbours, const Method& method);

/// A walk that is kept to some cells, once it has settled.
struct Chain {
  std::vector<Index> cells;
  std::vector<float> stationary;
  Graph flow;                 ///< The stationary chance of each step, numbered as in `cells`.
  float effective_cells = 0;  ///< One over the sum of the squared stationary chances.
  bool settled = false;       ///< If not, the chances are those after 10,000 steps from all cells alike.
};

/// Only the largest connected part of `cells` is kept, since a walk over several has no one stationary distribution.
/// Throws InputError if that has under three cells.
Chain chain_among(const Graph& transitions, const std::vector<Index>& cells);

}  // namespace velosplit
