#pragma once

#include "velocity/velovi/kinetics.hpp"

namespace velosplit::velovi {

/// A variational autoencoder whose decoder gives each gene a state and a time on its kinetic course.
/// A cell's row of expression holds all s and then all u, each run padded to a whole number of fours.
class Network {
 public:
  struct Posterior {
    Matrix velocity;  ///< The means over the samples.
    Matrix time;
    std::vector<Matrix> samples;  ///< Of the velocity.
  };

  Network(const Matrix& expression, Index genes, Index hidden, Random& random);

  WeightList weights();
  [[nodiscard]] const Kinetics& kinetics() const { return kinetics_; }

  /// Returns the batch's loss and adds its gradient. `warmth` rises from 0 to 1 over the training.
  double add_gradient(const Matrix& expression, float warmth, Random noise);
  double validation_loss(const Matrix& expression, Random noise);
  Posterior posterior(const Matrix& expression, Index samples, Random noise);

 private:
  struct Decoded {
    Matrix time_hidden, state_hidden;
    Matrix times, concentrations;
  };

  Decoded decode(const Matrix& points, bool training);
  double reconstruct(const Matrix& expression, Decoded& decoded, Random& noise);

  Index genes_;
  NormalisedLayer encoder_;
  Dense heads_;  ///< Means, and variances before the softplus.
  NormalisedLayer time_decoder_;
  Dense time_heads_;
  NormalisedLayer state_decoder_;
  Dense state_heads_;
  Kinetics kinetics_;
};

}  // namespace velosplit::velovi
