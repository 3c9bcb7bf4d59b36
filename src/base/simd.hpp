#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

#include "base/sparse.hpp"

// Browsers optimise a Wasm function between calls, never during one, so a hot loop needs a function of its own.
#define VELOSPLIT_KERNEL [[gnu::noinline]]

namespace velosplit {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

constexpr Index lane_count = 16;
/// One value for each of 16 genes. Lanes never mix, so a gene's result does not depend on its companions.
using Lanes = float __attribute__((vector_size(4 * lane_count)));
using IntLanes = std::int32_t __attribute__((vector_size(4 * lane_count)));

/// 16 genes in every cell.
using Panel = std::vector<Lanes>;

constexpr Index divide_up(Index total, Index step) { return (total + step - 1) / step; }

inline Lanes splat(float value) { return value - Lanes{}; }

/// The 16 values from `first` on, with zeros past the end.
inline Lanes lanes_from(const std::vector<float>& values, Index first) {
  Lanes lanes{};
  for (Index lane = 0; lane < lane_count && first + lane < values.size(); ++lane) lanes[lane] = values[first + lane];
  return lanes;
}

inline Lanes max(Lanes a, Lanes b) { return a < b ? b : a; }

inline IntLanes is_present(Lanes values) { return values <= infinity; }

/// 0 where the denominator is 0.
inline Lanes ratio(Lanes numerator, Lanes denominator) { return denominator != 0 ? numerator / denominator : Lanes{}; }

inline float total(Float4 values) { return (values[0] + values[1]) + (values[2] + values[3]); }

inline bool any(Int4 mask) {
#ifdef __wasm_simd128__
  return wasm_v128_any_true(mask);
#else
  return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

inline Float4 sqrt(Float4 x) {
#ifdef __wasm_simd128__
  return __builtin_bit_cast(Float4, wasm_f32x4_sqrt(__builtin_bit_cast(v128_t, x)));
#else
  return Float4{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
#endif
}

/// sign(x) sqrt|x|.
inline Float4 signed_root(Float4 x) {
#ifdef __wasm_simd128__
  const auto bits = __builtin_bit_cast(v128_t, x);
  const v128_t size = wasm_f32x4_abs(bits);
  return __builtin_bit_cast(Float4, wasm_f32x4_sqrt(size) | (bits ^ size));
#else
  for (int lane = 0; lane < 4; ++lane) x[lane] = std::copysign(std::sqrt(std::abs(x[lane])), x[lane]);
  return x;
#endif
}

/// The sum of term(0) ... term(count - 1), in two levels so that float32 stays accurate over many cells.
template <typename Term>
VELOSPLIT_KERNEL auto sum_of(Index count, Term term) {
  constexpr Index run = 256;
  decltype(term(0)) sum{};
  for (Index first = 0; first < count; first += run) {
    decltype(sum) part{};
    for (Index at = first, end = std::min(count, first + run); at < end; ++at) part += term(at);
    sum += part;
  }
  return sum;
}

}  // namespace velosplit
