#pragma once

#include "preprocess/pca.hpp"

namespace velosplit {

/// How many of the leading axes the tree splits on.
constexpr Index split_axes = 8;

/// The cells of a k-d tree's leaves, 16 each. It splits at powers of two, so leaves whose numbers share high bits are
/// close.
std::vector<Index> tree_order(const Points& points);

}  // namespace velosplit
