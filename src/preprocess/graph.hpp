#pragma once

#include <span>

#include "base/simd.hpp"
#include "preprocess/neighbours.hpp"

namespace velosplit {

/// One list of weighted edges per cell.
using Graph = Sparse<float>;

/// Two groups have a boundary if each has this many cells with a neighbour in the other.
constexpr Index fewest_on_a_side = 5;

/// UMAP's symmetric edge weights, without self-edges.
Graph connectivities(const Neighbours& neighbours);

/// Each cell with itself, its neighbours and the cells that list it, all weighted 1.
Graph neighbourhoods(const Neighbours& neighbours);

/// An order in which cells close together share neighbours, whose values then stay in the processor's cache.
std::vector<Index> patchwise_order(const Graph& graph);

/// Where each cell stands in an order of all of them.
std::vector<Index> positions_in(const std::vector<Index>& order);

/// The weighted sum over each cell's list.
std::vector<float> smooth(const Graph& weights, std::span<const float> values);

}  // namespace velosplit
