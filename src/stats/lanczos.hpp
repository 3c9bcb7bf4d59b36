#pragma once

#include <functional>
#include <vector>

#include "base/simd.hpp"

namespace velosplit {

/// Four vectors side by side, so that one pass over a sparse matrix serves them all.
using Quad = std::vector<Float4>;
using SymmetricOperator = std::function<Quad(const Quad&)>;

struct Eigenpairs {
  std::vector<float> values;  ///< Largest first.
  std::vector<Quad> vectors;  ///< Vector i is lane i % 4 of quad i / 4.
  bool converged = true;
};

/// The `count` algebraically largest eigenpairs, by block Lanczos with thick restarts.
/// Stops when every residual is below `tolerance` times its eigenvalue.
Eigenpairs largest_eigenpairs(const SymmetricOperator& apply, Index size, Index count, double tolerance);

/// The sum of value * quad[index] over one list of the matrix.
Float4 list_product(const Sparse<float>& matrix, Index list, const Quad& quad);

}  // namespace velosplit
