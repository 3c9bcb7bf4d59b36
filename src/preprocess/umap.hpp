#pragma once

#include "preprocess/graph.hpp"

namespace velosplit {

/// The first two components.
Points leading_plane(const Points& scores);

/// A two-dimensional UMAP layout (McInnes, Healy and Melville 2018), started from the leading plane.
Points umap(const Points& scores, const Neighbours& neighbours, std::uint32_t seed);

}  // namespace velosplit
