#pragma once

#include <vector>

namespace velosplit {

/// The arguments of v = beta u - gamma s, in the order of a covariance's rows.
struct RatesAndState {
  double beta = 0;
  double gamma = 0;
  double unspliced = 0;
  double spliced = 0;

  [[nodiscard]] double velocity() const { return beta * unspliced - gamma * spliced; }
};

struct NormalInterval {
  double estimate = 0;
  double standard_error = 0;
  double low = 0;
  double high = 0;
};

NormalInterval normal_interval(double estimate, double variance);

/// The delta method's 95% interval for the velocity. A 2 by 2 covariance is that of the rates, with the state held
/// fixed; a 4 by 4 one includes the state.
NormalInterval delta_interval(const RatesAndState& at, const std::vector<std::vector<double>>& covariance);

}  // namespace velosplit
