#include "stats/random.hpp"

#include <cmath>
#include <utility>

namespace velosplit {

double Random::normal() {
  while (true) {
    const double x = uniform(-1, 1);
    const double y = uniform(-1, 1);
    const double radius = x * x + y * y;
    if (radius < 1) return x * std::sqrt(-2 * std::log(radius) / radius);
  }
}

// Marsaglia and Tsang (2000), which needs a shape of at least 1.
double Random::gamma(double shape) {
  const double boost = shape < 1 ? std::pow(uniform(), 1 / shape) : 1;
  const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  while (true) {
    const double x = normal();
    const double root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = uniform();
    if (u < 1 - 0.0331 * x * x * x * x || std::log(u) < x * x / 2 + d * (1 - v + std::log(v))) return d * v * boost;
  }
}

double Random::log_gamma(double shape) {
  const double boosted = std::log(gamma(shape + 1));
  return boosted + std::log(uniform()) / shape;
}

double Random::beta(double a, double b) {
  const double first = log_gamma(a);
  return 1 / (1 + std::exp(log_gamma(b) - first));
}

// The median of the trials' uniforms is a beta draw, and settles half of them at once.
std::uint32_t Random::binomial(std::uint32_t trials, double probability) {
  std::uint32_t successes = 0;
  while (trials > 64) {
    const std::uint32_t rank = trials / 2 + 1;
    const double median = beta(rank, trials + 1 - rank);
    if (median < probability) {
      successes += rank;
      trials -= rank;
      probability = (probability - median) / (1 - median);
    } else {
      trials = rank - 1;
      probability /= median;
    }
  }
  for (; trials > 0; --trials) successes += uniform() < probability ? 1 : 0;
  return successes;
}

// The waiting time for many arrivals is a gamma draw, and skips over them at once.
std::uint32_t Random::poisson(double mean) {
  std::uint32_t count = 0;
  while (mean > 40) {
    const auto arrivals = static_cast<std::uint32_t>(mean * 7 / 8);
    const double wait = gamma(arrivals);
    if (wait >= mean) return count + binomial(arrivals - 1, mean / wait);
    count += arrivals;
    mean -= wait;
  }
  double mass = std::exp(-mean);
  double left = uniform() - mass;
  std::uint32_t rest = 0;
  while (left > 0 && mass > 0) {
    mass *= mean / ++rest;
    left -= mass;
  }
  return count + rest;
}

std::uint32_t Random::negative_binomial(double mean, double size) {
  return poisson(std::isinf(size) ? mean : mean * gamma(size) / size);
}

void Random::shuffle(std::span<Index> values) {
  for (auto left = static_cast<Index>(values.size()); left > 1; --left)
    std::swap(values[left - 1], values[below(left)]);
}

}  // namespace velosplit
