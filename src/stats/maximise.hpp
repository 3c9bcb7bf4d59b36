#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace velosplit {

using Vector = std::vector<double>;
using Vectors = std::vector<Vector>;

struct Slope {
  double value = 0;
  Vector gradient;
};

using Objective = std::function<Slope(const Vector&)>;

struct Maximum {
  Vector at;
  double value = 0;
  /// Whether the gain still expected fell below 1e-6.
  bool converged = false;
};

/// By BFGS. With `fixed`, that one coordinate stays as it starts.
Maximum maximise(const Objective& objective, Vector start, std::optional<std::size_t> fixed = {});

/// The inverse of minus the second derivatives; none unless the surface curves down in every direction.
std::optional<Vectors> inverse_curvature(const Objective& objective, const Vector& at);

}  // namespace velosplit
