#include "velocity/cell_vectors.hpp"

#include <cmath>

namespace velosplit {

CellVectors::CellVectors(std::span<const float> values, Index cells)
    : cells_(cells),
      genes_(static_cast<Index>(values.size() / cells)),
      stride_(std::max<Index>(1, divide_up(genes_, 4))),
      values_(std::size_t{cells} * stride_) {
  for (Index first = 0; first < genes_; first += 4) {
    for (Index cell = 0; cell < cells; ++cell) {
      const auto at = [&](Index gene) { return gene < genes_ ? values[std::size_t{gene} * cells + cell] : 0; };
      values_[std::size_t{cell} * stride_ + first / 4] = Float4{at(first), at(first + 1), at(first + 2), at(first + 3)};
    }
  }
}

void CellVectors::take_signed_roots() {
  for (Float4& four : values_) four = signed_root(four);
}

std::vector<bool> CellVectors::standardise() {
  std::vector<bool> varies(cells_);
  if (genes_ < 2) return varies;
  const Int4 in_last_four = Int4{0, 1, 2, 3} < static_cast<int>(genes_ - 4 * (stride_ - 1));
  for (Index cell = 0; cell < cells_; ++cell) {
    const std::span row(&values_[std::size_t{cell} * stride_], stride_);
    const float centre = total(sum_of(stride_, [&](Index at) { return row[at]; })) / static_cast<float>(genes_);
    for (Float4& four : row) four -= centre;
    row.back() = in_last_four ? row.back() : Float4{};
    const float length = std::sqrt(total(sum_of(stride_, [&](Index at) { return row[at] * row[at]; })));
    varies[cell] = length > 0;
    for (Float4& four : row) four *= length > 0 ? 1 / length : 0;
  }
  return varies;
}

}  // namespace velosplit
