#include "network/sparse_product.hpp"

#include <array>

namespace velosplit {
namespace {

/// Goes through a row's fours in strips as wide as the registers hold, whose part of `b` stays in the nearest cache.
template <typename Visit>
void in_strips(Index fours, Visit visit) {
  Index first = 0;
  for (; first + 12 <= fours; first += 12) visit(std::array<Float4, 12>{}, first);
  for (; first + 4 <= fours; first += 4) visit(std::array<Float4, 4>{}, first);
  for (; first < fours; ++first) visit(std::array<Float4, 1>{}, first);
}

template <typename Strip>
VELOSPLIT_KERNEL void add_strip(Matrix& sum, const Sparse<float>& a, const Matrix& b, Index first) {
  for (Index row = 0; row < a.lists(); ++row) {
    Strip part{};
    a.each(row, [&part, start = &b.all()[first], stride = b.fours()](Index inner, float value) {
      const Float4* next = start + inner * stride;
      for (Float4& four : part) four += value * *next++;
    });
    const std::span target = sum.row(row).subspan(first);
    for (Index at = 0; at < part.size(); ++at) target[at] += part[at];
  }
}

template <typename Strip>
VELOSPLIT_KERNEL void add_dots(Float4* sums, const Sparse<float>& places, const Matrix& a, const Matrix& b,
                               Index first) {
  for (Index row = 0; row < places.lists(); ++row) {
    Strip part;
    for (Index at = 0; at < part.size(); ++at) part[at] = a.row(row)[first + at];
    places.each(row, [&, start = &b.all()[first], stride = b.fours()](Index other, float) {
      const Float4* next = start + other * stride;
      Float4 dot = *sums;
      for (const Float4 four : part) dot += four * *next++;
      *sums++ = dot;
    });
  }
}

}  // namespace

VELOSPLIT_KERNEL Sparse<float> nonzeros_of(const Matrix& matrix) {
  const std::size_t most = std::size_t{matrix.rows()} * matrix.columns();
  Sparse<float> found{matrix.columns(), {0}, std::vector<Index>(most), std::vector<float>(most)};
  Index kept = 0;
  for (Index row = 0; row < matrix.rows(); ++row) {
    const float* values = matrix[row];
    for (Index column = 0, end = matrix.columns(); column < end; ++column) {
      found.index[kept] = column;
      found.value[kept] = values[column];
      kept += static_cast<Index>(values[column] != 0);
    }
    found.start.push_back(kept);
  }
  found.index.resize(kept);
  found.value.resize(kept);
  return found;
}

void add_product(Matrix& sum, const Sparse<float>& a, const Matrix& b) {
  in_strips(b.fours(), [&]<typename Strip>(Strip, Index first) { add_strip<Strip>(sum, a, b, first); });
}

Matrix product_at(const Sparse<float>& places, const Matrix& a, const Matrix& b) {
  std::vector<Float4> sums(places.index.size());
  in_strips(b.fours(), [&]<typename Strip>(Strip, Index first) { add_dots<Strip>(sums.data(), places, a, b, first); });
  Matrix product(places.lists(), places.width);
  const Float4* next = sums.data();
  for (Index row = 0; row < places.lists(); ++row)
    places.each(row, [&](Index column, float) { product[row][column] = total(*next++); });
  return product;
}

}  // namespace velosplit
