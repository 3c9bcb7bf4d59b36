#pragma once

#include "preprocess/graph.hpp"
#include "stats/matrix.hpp"

namespace velosplit::velovi {

/// For each cell, the variance over samples of the correlation between a sample's row and the mean row.
std::vector<float> directional_variance(const std::vector<Matrix>& samples);

/// Where each cell's signed transitions under one velocity sample lead, in Ms.
Matrix expected_future(const Matrix& ms, const Matrix& velocity, const Neighbours& neighbours);

}  // namespace velosplit::velovi
