#pragma once

#include <span>

#include "base/simd.hpp"
#include "preprocess/neighbours.hpp"

namespace velosplit {

/// One list of weighted edges per cell.
using Graph = Sparse<float>;

/// UMAP's symmetric edge weights, without self-edges.
Graph connectivities(const Neighbours& neighbours);

/// Each cell with itself, its neighbours and the cells that list it, all weighted 1.
Graph neighbourhoods(const Neighbours& neighbours);

/// Weights that average over each neighbourhood, counting a cell as often as it was drawn.
/// A neighbourhood with no drawn cell gets an empty list.
Graph averaging_weights(const Graph& neighbourhoods, std::span<const float> draws);

/// The weighted sum over one cell's list.
inline Lanes smooth_cell(const Graph& weights, Index cell, const Panel& values) {
  Lanes sum{};
  weights.each(cell, [&sum, rows = values.data()](Index other, float weight) { sum += weight * rows[other]; });
  return sum;
}

Panel smooth(const Graph& weights, const Panel& values);
std::vector<float> smooth(const Graph& weights, std::span<const float> values);

}  // namespace velosplit
