#pragma once

#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

struct DenseEigen {
  std::vector<double> values;   ///< Largest first.
  std::vector<double> vectors;  ///< One after another, in the order of the values.
};

/// All eigenpairs of a symmetric matrix, read from the entries [row * size + column] with column >= row.
DenseEigen dense_eigen(const std::vector<double>& matrix, Index size);

}  // namespace velosplit
