// Layers with hand-written gradients. A matrix has one row for each cell of a batch.
#pragma once

#include "stats/matrix.hpp"
#include "stats/random.hpp"

namespace velosplit {

/// Trained values. Each backward pass adds to the gradient, and the optimiser clears it.
struct Weights {
  Matrix value;
  Matrix gradient;

  Weights(Index rows, Index columns, float start = 0);
};

using WeightList = std::vector<Weights*>;

class Dense {
 public:
  /// Starts uniform on plus and minus one over the root of the inputs.
  Dense(Index inputs, Index outputs, Random& random);

  [[nodiscard]] Matrix forward(const Matrix& input) const;
  void add_gradient(const Matrix& input, const Matrix& output_gradient);
  /// Also returns the input's gradient. That is zero where the input is, as it must be for a rectifier before it.
  Matrix backward(const Matrix& input, const Matrix& output_gradient);

  /// For a chain in which each row waits for the one before.
  void forward_row(const float* input, std::span<Float4> output) const;
  void input_gradient_row(std::span<const Float4> output_gradient, float* input_gradient) const;

  void list(WeightList& all) { all.insert(all.end(), {&weights_, &bias_}); }

 private:
  Weights weights_;
  Weights bias_;
};

Matrix rectified(Matrix values);

/// A dense layer, batch normalisation, layer normalisation and a rectifier. Its outputs are a multiple of 4,
/// and their gradient comes from a dense layer.
class NormalisedLayer {
 public:
  NormalisedLayer(Index inputs, Index outputs, Random& random);

  /// Training uses the batch's own statistics, and keeps what the gradient needs.
  Matrix forward(const Matrix& input, bool training);
  void add_gradient(const Matrix& input, Matrix output_gradient);
  Matrix backward(const Matrix& input, Matrix output_gradient);

  void list(WeightList& all);

 private:
  void standardise_columns(Matrix& values, bool training);
  Matrix dense_gradient(Matrix gradient);

  Dense dense_;
  Weights scale_;
  Weights shift_;
  std::vector<Float4> running_mean_;
  std::vector<Float4> running_variance_;
  Matrix by_column_;
  Matrix by_row_;
  std::vector<Float4> column_factor_;
  std::vector<float> row_factor_;
};

}  // namespace velosplit
