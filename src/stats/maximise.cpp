#include "stats/maximise.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/dense_eigen.hpp"

namespace velosplit {
namespace {

constexpr int most_steps = 300;

double dot(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Vector times(const Vectors& matrix, const Vector& vector) {
  Vector result(matrix.size());
  std::ranges::transform(matrix, result.begin(), [&](const Vector& row) { return dot(row, vector); });
  return result;
}

Vector moved(Vector from, const Vector& direction, double length) {
  for (std::size_t at = 0; at < from.size(); ++at) from[at] += length * direction[at];
  return from;
}

/// Of minus the second derivatives, by differences of the gradient.
DenseEigen curvature(const Objective& objective, const Vector& at) {
  constexpr double step = 1e-4;
  const Vector here = objective(at).gradient;
  Vector matrix;
  for (std::size_t row = 0; row < at.size(); ++row) {
    Vector beside = at;
    beside[row] += step;
    for (const double change : moved(here, objective(beside).gradient, -1)) matrix.push_back(change / step);
  }
  return dense_eigen(matrix, static_cast<Index>(at.size()));
}

/// Eigenvalues count by their size, and as at least `least`.
Vectors inverted(const DenseEigen& eigen, double least) {
  const std::size_t size = eigen.values.size();
  Vectors inverse(size, Vector(size));
  for (std::size_t pair = 0; pair < size; ++pair) {
    const Vector vector(&eigen.vectors[pair * size], &eigen.vectors[pair * size] + size);
    for (std::size_t row = 0; row < size; ++row)
      inverse[row] = moved(inverse[row], vector, vector[row] / std::max(least, std::abs(eigen.values[pair])));
  }
  return inverse;
}

void learn(Vectors& inverse, const Vector& step, const Vector& gradient_fall) {
  const double bend = dot(step, gradient_fall);
  if (bend <= 0) return;
  const Vector predicted = times(inverse, gradient_fall);
  const double stretch = 1 + dot(gradient_fall, predicted) / bend;
  for (std::size_t row = 0; row < step.size(); ++row) {
    inverse[row] =
        moved(moved(inverse[row], step, (stretch * step[row] - predicted[row]) / bend), predicted, -step[row] / bend);
  }
}

}  // namespace

Maximum maximise(const Objective& objective, Vector start, std::optional<std::size_t> fixed) {
  const Objective free = [&, held = start](Vector at) {
    if (fixed) at[*fixed] = held[*fixed];
    Slope slope = objective(at);
    if (fixed) slope.gradient[*fixed] = 0;
    return slope;
  };
  Slope here = free(start);
  Maximum best{std::move(start), here.value};
  if (!std::isfinite(here.value)) return best;
  Vectors inverse = inverted(curvature(free, best.at), 1);
  for (int step = 0; step < most_steps; ++step) {
    const Vector direction = times(inverse, here.gradient);
    const double promise = dot(direction, here.gradient);
    best.converged = promise < 2e-6;
    if (best.converged) break;
    // Parameters are logarithms, so a step of more than 1 is a leap.
    double length = std::min(1.0, 1 / std::sqrt(dot(direction, direction)));
    Slope there = free(moved(best.at, direction, length));
    while (!(there.value >= here.value + 1e-4 * length * promise)) {
      length /= 3;
      if (length < 1e-9) return best;
      there = free(moved(best.at, direction, length));
    }
    learn(inverse, moved(Vector(direction.size()), direction, length), moved(here.gradient, there.gradient, -1));
    best = {moved(best.at, direction, length), there.value};
    here = std::move(there);
  }
  return best;
}

std::optional<Vectors> inverse_curvature(const Objective& objective, const Vector& at) {
  const DenseEigen eigen = curvature(objective, at);
  return eigen.values.back() > 0 ? std::optional(inverted(eigen, 0)) : std::nullopt;
}

}  // namespace velosplit
