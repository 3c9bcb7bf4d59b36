// The special functions of the trained models, on four floats.
#pragma once

#include "base/vector_math.hpp"

namespace velosplit {

/// exp, but never so small that a product of a few is subnormal, which processors take a hundred times longer over.
inline Float4 floored_exp(Float4 x) { return exp(max(x, -20 - Float4{})); }

struct Softplus {
  Float4 value;  ///< ln(1 + e^x).
  Float4 slope;  ///< The sigmoid.
};

inline Softplus softplus(Float4 x) {
  const Float4 small = floored_exp(min(x, -x));
  const Float4 tail = small < 0.01F ? small * (1 - small * (0.5F - small / 3)) : log(1 + small);
  return {max(x, Float4{}) + tail, (x < 0 ? small : 1 + Float4{}) / (1 + small)};
}

inline Float4 sigmoid(Float4 x) { return 1 / (1 + exp(clamp(-x, -15, 15))); }

struct LogGamma {
  Float4 value;
  Float4 digamma;
  Float4 trigamma;
};

/// For positive arguments below 1e9: Stirling's series at x + 4, and four steps back.
[[gnu::always_inline]] inline LogGamma log_gamma(Float4 x) {
  const Float4 outer = x * (x + 3);
  const Float4 inner = outer + 2;
  const Float4 middle = 2 * x + 3;
  const Float4 by_outer = 1 / outer;
  const Float4 by_inner = 1 / inner;
  const Float4 y = x + 4;
  const Float4 r = 1 / y;
  const Float4 rr = r * r;
  const Float4 log_y = log(y);
  const Float4 steps = by_outer + by_inner;
  return {(y - 0.5F) * log_y - y + 0.91893853F + r * (1.0F / 12 - rr * (1.0F / 360)) - log(outer * inner),
          log_y - 0.5F * r - rr * (1.0F / 12 - rr * (1.0F / 120)) - middle * steps,
          r * (1 + r * (0.5F + r * (1.0F / 6 - rr * (1.0F / 30)))) +
              middle * middle * (by_outer * by_outer + by_inner * by_inner) - 2 * steps};
}

}  // namespace velosplit
