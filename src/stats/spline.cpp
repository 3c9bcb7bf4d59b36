// Even B-splines with a penalty on their second differences, which stands for the integral of the squared curvature.
#include "stats/spline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace velosplit {
namespace {

constexpr Index intervals = 20;
constexpr Index bases = intervals + 3;

using Column = std::array<double, bases>;
using Gram = std::array<Column, bases>;

/// The four B-splines that are not zero at a place from 0 to 1.
struct Support {
  Index first;
  std::array<double, 4> weight{};

  explicit Support(double place) : first(std::min(intervals - 1, static_cast<Index>(place * intervals))) {
    const double t = place * intervals - first;
    const double s = 1 - t;
    weight = {s * s * s / 6, 2.0 / 3 - t * t * (1 - t / 2), 2.0 / 3 - s * s * (1 - s / 2), t * t * t / 6};
  }
};

class Penalised {
 public:
  Penalised(const Gram& gram, double penalty) : lower_(gram) {
    constexpr std::array<double, 3> difference{1, -2, 1};
    for (Index first = 0; first + 2 < bases; ++first) {
      for (Index at = 0; at < 9; ++at)
        lower_[first + at / 3][first + at % 3] += penalty * difference[at / 3] * difference[at % 3];
    }
    for (Index row = 0; row < bases; ++row) {
      for (Index column = 0; column <= row; ++column) {
        double left = lower_[row][column];
        for (Index at = 0; at < column; ++at) left -= lower_[row][at] * lower_[column][at];
        lower_[row][column] = row == column ? std::sqrt(left) : left / lower_[column][column];
      }
    }
  }

  [[nodiscard]] Column solve(Column values) const {
    for (Index row = 0; row < bases; ++row) {
      for (Index at = 0; at < row; ++at) values[row] -= lower_[row][at] * values[at];
      values[row] /= lower_[row][row];
    }
    for (Index row = bases; row-- > 0;) {
      for (Index at = row + 1; at < bases; ++at) values[row] -= lower_[at][row] * values[at];
      values[row] /= lower_[row][row];
    }
    return values;
  }

 private:
  Gram lower_;  ///< The Cholesky factor.
};

/// Bisects on the trace of the smoother, which falls as the penalty grows.
Penalised with_freedom(const Gram& gram, double freedom, double count) {
  double low = 1e-7 * count;
  double high = 1e4 * count;
  for (int step = 0; step < 16; ++step) {
    const double penalty = std::sqrt(low * high);
    const Penalised system(gram, penalty);
    double trace = 0;
    for (Index at = 0; at < bases; ++at) trace += system.solve(gram[at])[at];
    (trace > freedom ? low : high) = penalty;
  }
  return {gram, std::sqrt(low * high)};
}

}  // namespace

std::vector<float> smoothing_spline(std::span<const float> x, std::span<const float> rows, double freedom,
                                    Index samples) {
  const std::size_t width = rows.size() / x.size();
  const auto [lowest, highest] = std::ranges::minmax(x);
  Gram gram{};
  std::vector<Column> sums(width);
  for (std::size_t row = 0; row < x.size(); ++row) {
    const Support support((double{x[row]} - lowest) / (double{highest} - lowest));
    for (Index i = 0; i < 4; ++i) {
      for (Index j = 0; j < 4; ++j) gram[support.first + i][support.first + j] += support.weight[i] * support.weight[j];
      for (std::size_t column = 0; column < width; ++column)
        sums[column][support.first + i] += support.weight[i] * rows[row * width + column];
    }
  }
  const Penalised system = with_freedom(gram, freedom, static_cast<double>(x.size()));
  for (Column& column : sums) column = system.solve(column);

  std::vector<float> fitted;
  for (Index sample = 0; sample < samples; ++sample) {
    const Support support(static_cast<double>(sample) / (samples - 1));
    for (const Column& column : sums) {
      fitted.push_back(static_cast<float>(
          std::inner_product(support.weight.begin(), support.weight.end(), column.begin() + support.first, 0.0)));
    }
  }
  return fitted;
}

}  // namespace velosplit
