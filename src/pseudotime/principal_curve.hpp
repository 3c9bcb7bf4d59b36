#pragma once

#include "preprocess/pca.hpp"

namespace velosplit {

/// Hastie and Stuetzle's principal curve: smooths each axis against the cells' places, projects the cells onto the
/// result, and repeats. Takes their starting places and returns their lengths along the curve, from 0.
std::vector<float> principal_curve(const Points& points, std::vector<float> places);

}  // namespace velosplit
