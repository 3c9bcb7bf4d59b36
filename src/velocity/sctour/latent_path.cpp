#include "velocity/sctour/latent_path.hpp"

#include "network/functions.hpp"

namespace velosplit::sctour {
namespace {

void apply_elu(std::span<Float4> values) {
  for (Float4& four : values) four = four > 0 ? four : floored_exp(four) - 1;
}

}  // namespace

Matrix LatentPath::field(const Matrix& points) const {
  Matrix activation = inner_.forward(points);
  apply_elu(activation.all());
  return outer_.forward(activation);
}

Matrix LatentPath::forward(const Matrix& points, const std::vector<float>& time) {
  const Index cells = points.rows();
  order_ = sequence(0, cells);
  std::ranges::stable_sort(order_, {}, [&](Index cell) { return time[cell]; });
  gap_.assign(cells, 0);
  path_ = points;
  activation_ = Matrix(cells, hidden);
  slope_ = Matrix(cells, latent);
  for (Index step = 0; step + 1 < cells; ++step) {
    const Index cell = order_[step];
    const Index next = order_[step + 1];
    inner_.forward_row(path_[cell], activation_.row(cell));
    apply_elu(activation_.row(cell));
    outer_.forward_row(activation_[cell], slope_.row(cell));
    gap_[cell] = time[next] - time[cell];
    for (Index axis = 0; axis < latent; ++axis) path_[next][axis] = path_[cell][axis] + gap_[cell] * slope_[cell][axis];
  }
  return path_;
}

std::vector<float> LatentPath::backward(Matrix path_gradient, Matrix& points_gradient) {
  const Index cells = path_.rows();
  std::vector<float> by_time(cells);
  Matrix by_slope(cells, latent);
  Matrix by_inner(cells, hidden);
  std::array<float, latent> through_field{};
  for (Index step = cells - 1; step-- > 0;) {
    const Index cell = order_[step];
    const Index next = order_[step + 1];
    float by_gap = 0;
    for (Index axis = 0; axis < latent; ++axis) {
      by_gap += path_gradient[next][axis] * slope_[cell][axis];
      by_slope[cell][axis] = gap_[cell] * path_gradient[next][axis];
    }
    by_time[next] += by_gap;
    by_time[cell] -= by_gap;
    outer_.input_gradient_row(by_slope.row(cell), by_inner[cell]);
    const Float4* activation = activation_.row(cell).data();
    for (Float4& four : by_inner.row(cell)) four *= 1 + min(*activation++, Float4{});
    inner_.input_gradient_row(by_inner.row(cell), through_field.data());
    for (Index axis = 0; axis < latent; ++axis)
      path_gradient[cell][axis] += path_gradient[next][axis] + through_field[axis];
  }
  for (Index axis = 0; axis < latent; ++axis) points_gradient[order_[0]][axis] += path_gradient[order_[0]][axis];
  outer_.add_gradient(activation_, by_slope);
  inner_.add_gradient(path_, by_inner);
  return by_time;
}

void LatentPath::list(WeightList& all) {
  inner_.list(all);
  outer_.list(all);
}

}  // namespace velosplit::sctour
