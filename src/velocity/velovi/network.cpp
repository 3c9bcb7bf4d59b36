#include "velocity/velovi/network.hpp"

#include <utility>

namespace velosplit::velovi {
namespace {

constexpr Index latent = 10;
constexpr float dropout = 0.1F;
constexpr float penalty_weight = 0.2F;

struct Variance {
  float value;
  float slope;
};

Variance variance_in(const Matrix& heads, Index cell, Index axis) {
  const Softplus found = softplus(heads[cell][latent + axis] - Float4{});
  return {found.value[0] + 1e-4F, found.slope[0]};
}

Matrix sampled(const Matrix& heads, Random& noise) {
  Matrix points(heads.rows(), latent);
  for (Index cell = 0; cell < heads.rows(); ++cell) {
    for (Index axis = 0; axis < latent; ++axis)
      points[cell][axis] =
          heads[cell][axis] + std::sqrt(variance_in(heads, cell, axis).value) * static_cast<float>(noise.normal());
  }
  return points;
}

/// From the standard normal, as a mean over cells.
double divergence(const Matrix& heads) {
  double sum = 0;
  for (Index cell = 0; cell < heads.rows(); ++cell) {
    for (Index axis = 0; axis < latent; ++axis) {
      const float variance = variance_in(heads, cell, axis).value;
      sum += (heads[cell][axis] * heads[cell][axis] + variance - 1 - std::log(variance)) / 2;
    }
  }
  return sum / heads.rows();
}

Matrix dropout_mask(Index rows, Index columns, Random& noise) {
  Matrix mask(rows, columns);
  std::generate_n(mask[0], rows * columns, [&] { return noise.uniform() < dropout ? 0 : 1 / (1 - dropout); });
  return mask;
}

Matrix masked(Matrix values, const Matrix& mask) {
  const Float4* next = mask.all().data();
  for (Float4& four : values.all()) four *= *next++;
  return values;
}

}  // namespace

Network::Network(const Matrix& expression, Index genes, Index hidden, Random& random)
    : genes_(genes),
      encoder_(expression.columns(), hidden, random),
      heads_(hidden, 2 * latent, random),
      time_decoder_(latent, hidden, random),
      time_heads_(hidden, expression.columns(), random),
      state_decoder_(latent, hidden, random),
      state_heads_(hidden, states * expression.columns() / 2, random),
      kinetics_(expression, genes, random) {}

WeightList Network::weights() {
  WeightList all{&kinetics_.weights()};
  for (NormalisedLayer* layer : {&encoder_, &time_decoder_, &state_decoder_}) layer->list(all);
  for (Dense* layer : {&heads_, &time_heads_, &state_heads_}) layer->list(all);
  return all;
}

Network::Decoded Network::decode(const Matrix& points, bool training) {
  Decoded decoded{time_decoder_.forward(points, training), state_decoder_.forward(points, training)};
  decoded.times = time_heads_.forward(decoded.time_hidden);
  decoded.concentrations = state_heads_.forward(decoded.state_hidden);
  return decoded;
}

double Network::reconstruct(const Matrix& expression, Decoded& decoded, Random& noise) {
  const float scale = 1 / static_cast<float>(expression.rows());
  kinetics_.prepare();
  double loss = 0;
  for (Index cell = 0; cell < expression.rows(); ++cell)
    loss += kinetics_.cell_loss(expression.row(cell), {decoded.times.row(cell), decoded.concentrations.row(cell)},
                                noise, scale);
  return loss * scale;
}

double Network::add_gradient(const Matrix& expression, float warmth, Random noise) {
  const Index cells = expression.rows();
  const float scale = 1 / static_cast<float>(cells);
  Matrix encoded = encoder_.forward(expression, true);
  const Matrix mask = dropout_mask(cells, encoded.columns(), noise);
  encoded = masked(std::move(encoded), mask);
  const Matrix heads = heads_.forward(encoded);
  const Matrix points = sampled(heads, noise);
  Decoded decoded = decode(points, true);
  double loss = reconstruct(expression, decoded, noise) + warmth * divergence(heads);
  loss += kinetics_.finish(scale, penalty_weight * (1 - warmth));

  const Matrix through_times = time_decoder_.backward(points, time_heads_.backward(decoded.time_hidden, decoded.times));
  const Matrix through_states =
      state_decoder_.backward(points, state_heads_.backward(decoded.state_hidden, decoded.concentrations));
  Matrix by_heads(cells, 2 * latent);
  for (Index cell = 0; cell < cells; ++cell) {
    for (Index axis = 0; axis < latent; ++axis) {
      const float by_point = through_times[cell][axis] + through_states[cell][axis];
      const float mean = heads[cell][axis];
      const auto [variance, slope] = variance_in(heads, cell, axis);
      by_heads[cell][axis] = by_point + warmth * scale * mean;
      by_heads[cell][latent + axis] =
          slope * (by_point * (points[cell][axis] - mean) + warmth * scale * (variance - 1)) / (2 * variance);
    }
  }
  encoder_.add_gradient(expression, masked(heads_.backward(encoded, by_heads), mask));
  return loss;
}

double Network::validation_loss(const Matrix& expression, Random noise) {
  const Matrix heads = heads_.forward(encoder_.forward(expression, false));
  Decoded decoded = decode(sampled(heads, noise), false);
  return reconstruct(expression, decoded, noise) + divergence(heads);
}

Network::Posterior Network::posterior(const Matrix& expression, Index samples, Random noise) {
  const Matrix blank(expression.rows(), genes_);
  Posterior result{blank, blank, std::vector(samples, blank)};
  const Matrix heads = heads_.forward(encoder_.forward(expression, false));
  kinetics_.prepare();
  for (Matrix& sample : result.samples) {
    Decoded decoded = decode(sampled(heads, noise), false);
    for (Index cell = 0; cell < expression.rows(); ++cell)
      kinetics_.expect({decoded.times.row(cell), decoded.concentrations.row(cell)}, noise,
                       {result.velocity.row(cell), result.time.row(cell), sample.row(cell)});
  }
  // A cell cannot lose more than it has.
  for (Index cell = 0; cell < expression.rows(); ++cell) {
    for (Index four = 0; four < blank.fours(); ++four) {
      const Float4 floor = -expression.row(cell)[four];
      result.time.row(cell)[four] /= static_cast<float>(samples);
      result.velocity.row(cell)[four] = max(result.velocity.row(cell)[four] / static_cast<float>(samples), floor);
      for (Matrix& sample : result.samples) sample.row(cell)[four] = max(sample.row(cell)[four], floor);
    }
  }
  return result;
}

}  // namespace velosplit::velovi
