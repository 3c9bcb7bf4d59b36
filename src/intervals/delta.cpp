#include "intervals/delta.hpp"

#include <array>
#include <cmath>

#include "intervals/resampling.hpp"

namespace velosplit {

NormalInterval normal_interval(double estimate, double variance) {
  const double error = std::sqrt(variance);
  return {estimate, error, estimate - normal_975 * error, estimate + normal_975 * error};
}

NormalInterval delta_interval(const RatesAndState& at, const std::vector<std::vector<double>>& covariance) {
  const std::array gradient{at.unspliced, -at.spliced, at.beta, -at.gamma};
  double variance = 0;
  for (std::size_t row = 0; row < covariance.size(); ++row) {
    for (std::size_t column = 0; column < covariance.size(); ++column)
      variance += gradient.at(row) * covariance[row].at(column) * gradient.at(column);
  }
  return normal_interval(at.velocity(), variance);
}

}  // namespace velosplit
