#include "network/layers.hpp"

#include <utility>

#include "base/vector_math.hpp"
#include "network/sparse_product.hpp"

namespace velosplit {
namespace {

constexpr float batch_epsilon = 1e-3F;
constexpr float layer_epsilon = 1e-5F;
constexpr float momentum = 0.01F;

void fill_uniform(Matrix& matrix, double bound, Random& random) {
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index column = 0; column < matrix.columns(); ++column)
      matrix[row][column] = static_cast<float>(random.uniform(-bound, bound));
  }
}

}  // namespace

Weights::Weights(Index rows, Index columns, float start) : value(rows, columns), gradient(rows, columns) {
  for (Index row = 0; row < rows; ++row) std::fill_n(value[row], columns, start);
}

Dense::Dense(Index inputs, Index outputs, Random& random) : weights_(inputs, outputs), bias_(1, outputs) {
  for (Weights* part : {&weights_, &bias_}) fill_uniform(part->value, 1 / std::sqrt(inputs), random);
}

Matrix Dense::forward(const Matrix& input) const {
  Matrix output = bias_.value.picked(std::vector<Index>(input.rows()));
  add_product(output, nonzeros_of(input), weights_.value);
  return output;
}

void Dense::add_gradient(const Matrix& input, const Matrix& output_gradient) {
  add_product(weights_.gradient, transpose(nonzeros_of(input)), output_gradient);
  for (Index row = 0; row < input.rows(); ++row) {
    const Float4* next = output_gradient.row(row).data();
    for (Float4& sum : bias_.gradient.all()) sum += *next++;
  }
}

Matrix Dense::backward(const Matrix& input, const Matrix& output_gradient) {
  add_gradient(input, output_gradient);
  return product_at(nonzeros_of(input), output_gradient, weights_.value);
}

void Dense::forward_row(const float* input, std::span<Float4> output) const {
  std::ranges::copy(bias_.value.all(), output.begin());
  const Float4* weight = weights_.value.all().data();
  for (Index at = 0; at < weights_.value.rows(); ++at) {
    for (Float4& sum : output) sum += input[at] * *weight++;
  }
}

void Dense::input_gradient_row(std::span<const Float4> output_gradient, float* input_gradient) const {
  const Float4* weight = weights_.value.all().data();
  for (Index at = 0; at < weights_.value.rows(); ++at) {
    Float4 sum{};
    for (const Float4 gradient : output_gradient) sum += gradient * *weight++;
    input_gradient[at] = total(sum);
  }
}

Matrix rectified(Matrix values) {
  for (Float4& four : values.all()) four = max(four, Float4{});
  return values;
}

NormalisedLayer::NormalisedLayer(Index inputs, Index outputs, Random& random)
    : dense_(inputs, outputs, random),
      scale_(1, outputs, 1),
      shift_(1, outputs),
      running_mean_(outputs / 4),
      running_variance_(outputs / 4, 1 + Float4{}),
      column_factor_(outputs / 4) {}

void NormalisedLayer::standardise_columns(Matrix& values, bool training) {
  const auto rows = static_cast<float>(values.rows());
  for (Index four = 0; four < values.fours(); ++four) {
    Float4 mean = running_mean_[four];
    Float4 variance = running_variance_[four];
    if (training) {
      const auto gap = [&](Index row) { return values.row(row)[four] - mean; };
      mean = sum_of(values.rows(), [&](Index row) { return values.row(row)[four]; }) / rows;
      variance = sum_of(values.rows(), [&](Index row) { return gap(row) * gap(row); }) / rows;
      running_mean_[four] += momentum * (mean - running_mean_[four]);
      running_variance_[four] += momentum * (variance * rows / (rows - 1) - running_variance_[four]);
    }
    column_factor_[four] = 1 / sqrt(variance + batch_epsilon);
    for (Index row = 0; row < values.rows(); ++row)
      values.row(row)[four] = (values.row(row)[four] - mean) * column_factor_[four];
  }
}

Matrix NormalisedLayer::forward(const Matrix& input, bool training) {
  by_column_ = dense_.forward(input);
  standardise_columns(by_column_, training);
  by_row_ = by_column_;
  row_factor_.resize(input.rows());
  const auto columns = static_cast<float>(by_row_.columns());
  for (Index at = 0; at < input.rows(); ++at) {
    const std::span row = by_row_.row(at);
    Float4 sum{};
    for (Index four = 0; four < row.size(); ++four)
      sum += row[four] = row[four] * scale_.value.all()[four] + shift_.value.all()[four];
    Float4 squares{};
    for (Float4& four : row) {
      four -= total(sum) / columns;
      squares += four * four;
    }
    row_factor_[at] = 1 / std::sqrt(total(squares) / columns + layer_epsilon);
    for (Float4& four : row) four *= row_factor_[at];
  }
  return rectified(by_row_);
}

// Through a standardisation y = f (x - mean), a gradient g becomes f (g - mean(g) - y mean(g y)).
Matrix NormalisedLayer::dense_gradient(Matrix gradient) {
  const auto columns = static_cast<float>(gradient.columns());
  const auto rows = static_cast<float>(gradient.rows());
  for (Index at = 0; at < gradient.rows(); ++at) {
    const std::span g = gradient.row(at);
    const std::span y = by_row_.row(at);
    const float mean = total(sum_of(gradient.fours(), [&](Index four) { return g[four]; })) / columns;
    const float along = total(sum_of(gradient.fours(), [&](Index four) { return g[four] * y[four]; })) / columns;
    for (Index four = 0; four < g.size(); ++four) g[four] = row_factor_[at] * (g[four] - mean - y[four] * along);
  }
  for (Index four = 0; four < gradient.fours(); ++four) {
    const auto g = [&](Index row) -> Float4& { return gradient.row(row)[four]; };
    const auto y = [&](Index row) { return by_column_.row(row)[four]; };
    const Float4 sum = sum_of(gradient.rows(), [&](Index row) -> Float4 { return g(row); });
    const Float4 along = sum_of(gradient.rows(), [&](Index row) { return g(row) * y(row); });
    shift_.gradient.all()[four] += sum;
    scale_.gradient.all()[four] += along;
    const Float4 factor = column_factor_[four] * scale_.value.all()[four];
    for (Index row = 0; row < gradient.rows(); ++row) g(row) = factor * (g(row) - (sum + y(row) * along) / rows);
  }
  return gradient;
}

void NormalisedLayer::add_gradient(const Matrix& input, Matrix output_gradient) {
  dense_.add_gradient(input, dense_gradient(std::move(output_gradient)));
}

Matrix NormalisedLayer::backward(const Matrix& input, Matrix output_gradient) {
  return dense_.backward(input, dense_gradient(std::move(output_gradient)));
}

void NormalisedLayer::list(WeightList& all) {
  dense_.list(all);
  all.insert(all.end(), {&scale_, &shift_});
}

}  // namespace velosplit
