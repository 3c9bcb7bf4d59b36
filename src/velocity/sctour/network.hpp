#pragma once

#include "velocity/sctour/latent_path.hpp"

namespace velosplit::sctour {

/// A variational autoencoder of ln(1 + spliced counts), whose latent points must also lie on one path in time.
class Network {
 public:
  Network(Index genes, Index hidden, Random& random);

  WeightList weights();
  /// Returns the batch's mean loss, less a term that no weight changes, and adds its gradient.
  double add_gradient(const Matrix& logged, Random noise);

  [[nodiscard]] std::vector<float> time(const Matrix& logged) const;
  /// The change in each gene's share, averaged over ten short steps along the field or, with -1, against it.
  [[nodiscard]] Matrix velocity(const Matrix& logged, float direction) const;
  [[nodiscard]] std::vector<float> dispersions() const;

 private:
  [[nodiscard]] Matrix shares(const Matrix& points) const;
  /// Turns logits into their gradient. They have two rows for each cell: all its samples, then all its path points.
  double reconstruct(const Matrix& logged, Matrix& logits);

  Dense trunk_;
  Dense heads_;  ///< Means, log variances, and the time's logit.
  LatentPath path_;
  Dense decoder_;
  Dense output_;
  Weights log_dispersion_;
};

}  // namespace velosplit::sctour
