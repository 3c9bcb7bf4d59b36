#pragma once

#include <span>

#include "base/sparse.hpp"

namespace velosplit {

/// A cubic smoothing spline of each column of `rows` against `x`, which must vary, with this many degrees of freedom.
/// Returns its rows at `samples` even steps from the lowest x to the highest.
std::vector<float> smoothing_spline(std::span<const float> x, std::span<const float> rows, double freedom,
                                    Index samples);

}  // namespace velosplit
