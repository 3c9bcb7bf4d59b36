// A layer's input is mostly zeros, whether it holds counts or comes from a rectifier. These products skip them.
#pragma once

#include "stats/matrix.hpp"

namespace velosplit {

/// A list for each row.
Sparse<float> nonzeros_of(const Matrix& matrix);

/// sum += a b.
void add_product(Matrix& sum, const Sparse<float>& a, const Matrix& b);

/// a b' where `places` has an entry, and zero elsewhere.
Matrix product_at(const Sparse<float>& places, const Matrix& a, const Matrix& b);

}  // namespace velosplit
