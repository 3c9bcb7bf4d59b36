#pragma once

#include "network/layers.hpp"

namespace velosplit::sctour {

constexpr Index latent = 5;

/// The vector field in latent space, and the Euler path that it traces through a batch.
class LatentPath {
 public:
  explicit LatentPath(Random& random) : inner_(latent, hidden, random), outer_(hidden, latent, random) {}

  [[nodiscard]] Matrix field(const Matrix& points) const;

  /// Starts at the earliest cell's point, and takes one step from each cell to the next. Rows keep their order.
  Matrix forward(const Matrix& points, const std::vector<float>& time);
  /// Adds to the gradient of the points, and returns that of the times.
  std::vector<float> backward(Matrix path_gradient, Matrix& points_gradient);

  void list(WeightList& all);

 private:
  static constexpr Index hidden = 25;

  Dense inner_;
  Dense outer_;
  std::vector<Index> order_;
  std::vector<float> gap_;  ///< To the next cell in time.
  Matrix path_;
  Matrix activation_;
  Matrix slope_;
};

}  // namespace velosplit::sctour
