#pragma once

#include "preprocess/graph.hpp"
#include "velocity/cell_vectors.hpp"

namespace velosplit {

/// How sharply transitions favour the cells that a velocity points at.
constexpr float transition_sharpness = 10;

/// The correlation, across genes, between a standardised velocity and the change from one cell to another; 0 if
/// undefined.
float change_correlation(std::span<const Float4> from, std::span<const Float4> to, std::span<const Float4> direction,
                         Index genes);

/// For each cell and each cell within two neighbour steps: the correlation, across genes, between the first cell's
/// velocity and the change in Ms towards the second. Undefined correlations give no edge.
Graph velocity_graph(const CellVectors& ms, CellVectors velocity, const Neighbours& neighbours, bool compare_roots);

}  // namespace velosplit
