#pragma once

#include <span>

#include "base/simd.hpp"

namespace velosplit {

/// Row after row, each padded with zeros to a whole number of fours.
class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index columns)
      : rows_(rows), columns_(columns), fours_(divide_up(columns, 4)), values_(std::size_t{rows} * fours_) {}

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  /// In one row.
  [[nodiscard]] Index fours() const { return fours_; }

  [[nodiscard]] std::span<Float4> all() { return values_; }
  [[nodiscard]] std::span<const Float4> all() const { return values_; }
  [[nodiscard]] std::span<Float4> row(Index at) { return all().subspan(std::size_t{at} * fours_, fours_); }
  [[nodiscard]] std::span<const Float4> row(Index at) const { return all().subspan(std::size_t{at} * fours_, fours_); }
  [[nodiscard]] float* operator[](Index at) { return reinterpret_cast<float*>(row(at).data()); }
  [[nodiscard]] const float* operator[](Index at) const { return reinterpret_cast<const float*>(row(at).data()); }

  [[nodiscard]] Matrix picked(std::span<const Index> rows) const;
  /// Writes values that run column after column, from one column on.
  void set_columns(Index first, std::span<const float> values);
  [[nodiscard]] std::vector<float> column_major() const;

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  Index fours_ = 0;
  std::vector<Float4> values_;
};

/// sum += a b, a b' and a' b.
void add_product(Matrix& sum, const Matrix& a, const Matrix& b);
void add_product_by_transposed(Matrix& sum, const Matrix& a, const Matrix& b);
void add_transposed_product(Matrix& sum, const Matrix& a, const Matrix& b);

/// 1 in the lanes of a row's four that hold one of its columns, and 0 in the padding.
inline Float4 live_lanes(Index four, Index columns) {
  return Int4{0, 1, 2, 3} < static_cast<int>(columns - 4 * four) ? 1 + Float4{} : Float4{};
}

}  // namespace velosplit
