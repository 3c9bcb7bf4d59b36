#pragma once

#include <span>

#include "base/simd.hpp"

namespace velosplit {

/// Each cell's values over a set of genes, laid out for comparing one cell with another.
class CellVectors {
 public:
  /// `values` runs gene after gene.
  CellVectors(std::span<const float> values, Index cells);

  [[nodiscard]] Index cells() const { return cells_; }
  [[nodiscard]] Index genes() const { return genes_; }
  /// Padded with zeros to a whole number of fours.
  [[nodiscard]] std::span<const Float4> operator[](Index cell) const {
    return {&values_[std::size_t{cell} * stride_], stride_};
  }

  void take_signed_roots();
  /// Centres each cell across genes and scales it to length 1, so that a dot product is a correlation.
  /// Returns which cells vary at all; the others become zero.
  std::vector<bool> standardise();

 private:
  Index cells_;
  Index genes_;
  Index stride_;
  std::vector<Float4> values_;
};

}  // namespace velosplit
