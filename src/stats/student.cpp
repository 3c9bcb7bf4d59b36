#include "stats/student.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace velosplit {
namespace {

/// ln I_x(a, b), from its continued fraction (DLMF 8.17.22), which converges quickly for x < (a + 1) / (a + b + 2).
double log_incomplete_beta(double x, double a, double b) {
  constexpr int depth = 400;
  double tail = 0;
  for (int m = depth; m >= 0; --m) {
    tail = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / (1 + tail);
    if (m > 0) tail = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / (1 + tail);
  }
  const double log_beta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  return a * std::log(x) + b * std::log1p(-x) - std::log(a) - log_beta - std::log1p(tail);
}

}  // namespace

// With t = r sqrt(df / (1 - r^2)), the p-value is I_x(df / 2, 1 / 2) at x = 1 - r^2.
double correlation_log10_p(double correlation, double degrees_of_freedom) {
  if (std::isnan(correlation)) return correlation;
  const double x = std::max(1 - correlation * correlation, 1e-16);
  const double a = degrees_of_freedom / 2;
  const double log_p = x < (a + 1) / (a + 2.5) ? log_incomplete_beta(x, a, 0.5)
                                               : std::log1p(-std::exp(log_incomplete_beta(1 - x, 0.5, a)));
  return log_p / std::numbers::ln10;
}

double student_975(double degrees_of_freedom) {
  double low = 0;
  double high = 1;
  for (int step = 0; step < 50; ++step) {
    const double correlation = (low + high) / 2;
    (correlation_log10_p(correlation, degrees_of_freedom) > std::log10(0.05) ? low : high) = correlation;
  }
  return low * std::sqrt(degrees_of_freedom / (1 - low * low));
}

}  // namespace velosplit
