// exp and ln on four floats, to about one unit in the last place, from arithmetic that every processor rounds alike.
#pragma once

#include <numbers>
#include <span>

#include "base/simd.hpp"

namespace velosplit {

inline Float4 min(Float4 a, Float4 b) { return b < a ? b : a; }
inline Float4 max(Float4 a, Float4 b) { return a < b ? b : a; }
inline Float4 clamp(Float4 x, float low, float high) { return min(max(x, low - Float4{}), high - Float4{}); }

/// Arguments are clamped to [-80, 80].
inline Float4 exp(Float4 x) {
  // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
  constexpr float rounder = 12582912.0F;
  x = clamp(x, -80, 80);
  const Float4 shifted = x * std::numbers::log2e_v<float> + rounder;
  const Float4 power = shifted - rounder;
  // ln 2 in two parts, the first so short that its products are exact.
  const Float4 r = (x - power * 0x1.63p-1F) + power * 2.12194440e-4F;  // NOLINT(modernize-use-std-numbers)
  const Float4 tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720 + r * (1.0F / 5040)));
  const Float4 series = 1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * tail)));
  return series * __builtin_bit_cast(Float4, ((__builtin_bit_cast(Int4, shifted) + 127) & 0xff) << 23);
}

/// For positive, normal arguments.
inline Float4 log(Float4 x) {
  constexpr std::int32_t root_half = 0x3f3504f3;
  const Int4 offset = __builtin_bit_cast(Int4, x) - root_half;
  const Float4 mantissa = __builtin_bit_cast(Float4, (offset & 0x7fffff) + root_half);
  const Float4 z = (mantissa - 1) / (mantissa + 1);
  const Float4 zz = z * z;
  const Float4 series = 2 * z * (1 + zz * (1.0F / 3 + zz * (1.0F / 5 + zz * (1.0F / 7 + zz * (1.0F / 9)))));
  return series + __builtin_convertvector(offset >> 23, Float4) * std::numbers::ln2_v<float>;
}

/// One value for each cell, four cells to an element. The spare places of the last element are harmless filler.
class CellValues {
 public:
  CellValues() = default;
  explicit CellValues(Index cells) : cells_(cells), fours_(divide_up(cells, 4)) {}
  explicit CellValues(std::span<const float> values) : CellValues(static_cast<Index>(values.size())) {
    std::ranges::copy(values, cells().begin());
  }

  [[nodiscard]] Index size() const { return cells_; }
  [[nodiscard]] Index fours() const { return static_cast<Index>(fours_.size()); }
  [[nodiscard]] Float4& four(Index at) { return fours_[at]; }
  [[nodiscard]] Float4 four(Index at) const { return fours_[at]; }
  [[nodiscard]] std::span<float> cells() { return {reinterpret_cast<float*>(fours_.data()), cells_}; }
  [[nodiscard]] std::span<const float> cells() const { return {reinterpret_cast<const float*>(fours_.data()), cells_}; }
  float& operator[](Index cell) { return cells()[cell]; }
  float operator[](Index cell) const { return cells()[cell]; }

 private:
  Index cells_ = 0;
  std::vector<Float4> fours_;
};

}  // namespace velosplit
