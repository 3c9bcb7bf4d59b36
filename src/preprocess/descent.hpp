#pragma once

#include "preprocess/neighbours.hpp"

namespace velosplit {

/// Nearly exact neighbours in close to linear time: those in random trees' leaves, improved by trying neighbours'
/// neighbours until little changes. The same points always give the same result.
Neighbours descended_neighbours(const Points& points, Index others);

}  // namespace velosplit
