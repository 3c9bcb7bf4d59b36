#pragma once

#include <vector>

namespace velosplit {

/// The adjusted p-value at or below which anything is called.
constexpr double significance = 0.05;

/// Benjamini and Hochberg's adjustment.
std::vector<double> adjusted_p(const std::vector<double>& p);

}  // namespace velosplit
