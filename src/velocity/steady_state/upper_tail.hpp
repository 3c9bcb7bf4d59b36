#pragma once

#include <span>

#include "base/simd.hpp"

namespace velosplit {

/// For each lane, a cut that the values reach exactly when they reach their 95th percentile.
/// Values are not negative, and each counts `times` times.
Lanes upper_tail_cut(Panel values, std::vector<float> times);

}  // namespace velosplit
