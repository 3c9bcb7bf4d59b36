#pragma once

#include <optional>

#include "preprocess/graph.hpp"

namespace velosplit {

/// Distance from the root in ten diffusion components, scaled to end at 1. Cells that the graph does not join to the
/// root are missing. There is no result if the root stands alone or the components do not converge.
std::optional<std::vector<float>> diffusion_pseudotime(const Graph& connectivities, Index root);

}  // namespace velosplit
