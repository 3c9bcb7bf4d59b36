#include "stats/matrix.hpp"

#include <Eigen/Core>

namespace velosplit {
namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const RowMajor, Eigen::Aligned16, Eigen::OuterStride<>> mapped(const Matrix& matrix) {
  return {matrix[0], static_cast<int>(matrix.rows()), static_cast<int>(matrix.columns()),
          Eigen::OuterStride<>(static_cast<int>(4 * matrix.fours()))};
}

Eigen::Map<RowMajor, Eigen::Aligned16, Eigen::OuterStride<>> mapped(Matrix& matrix) {
  return {matrix[0], static_cast<int>(matrix.rows()), static_cast<int>(matrix.columns()),
          Eigen::OuterStride<>(static_cast<int>(4 * matrix.fours()))};
}

}  // namespace

Matrix Matrix::picked(std::span<const Index> rows) const {
  Matrix result(static_cast<Index>(rows.size()), columns_);
  for (Index at = 0; at < rows.size(); ++at) std::ranges::copy(row(rows[at]), result.row(at).begin());
  return result;
}

void Matrix::set_columns(Index first, std::span<const float> values) {
  for (Index column = 0; column < values.size() / rows_; ++column) {
    for (Index at = 0; at < rows_; ++at) (*this)[at][first + column] = values[std::size_t{column} * rows_ + at];
  }
}

std::vector<float> Matrix::column_major() const {
  std::vector<float> values(std::size_t{rows_} * columns_);
  for (Index at = 0; at < rows_; ++at) {
    for (Index column = 0; column < columns_; ++column) values[std::size_t{column} * rows_ + at] = (*this)[at][column];
  }
  return values;
}

void add_product(Matrix& sum, const Matrix& a, const Matrix& b) { mapped(sum).noalias() += mapped(a) * mapped(b); }

void add_product_by_transposed(Matrix& sum, const Matrix& a, const Matrix& b) {
  mapped(sum).noalias() += mapped(a) * mapped(b).transpose();
}

void add_transposed_product(Matrix& sum, const Matrix& a, const Matrix& b) {
  mapped(sum).noalias() += mapped(a).transpose() * mapped(b);
}

}  // namespace velosplit
