#include <functional>

#include "network/adam.hpp"
#include "network/training.hpp"
#include "support.hpp"
#include "velocity/sctour/network.hpp"
#include "velocity/unitvelo/bump.hpp"
#include "velocity/velovi/network.hpp"
#include "velocity/velovi/uncertainty.hpp"

namespace velosplit::test {
namespace {

Float4 four(double value) { return static_cast<float>(value) - Float4{}; }

Matrix random_matrix(Index rows, Index columns, const std::function<double()>& draw) {
  Matrix matrix(rows, columns);
  for (Index row = 0; row < rows; ++row)
    std::generate_n(matrix[row], columns, [&] { return static_cast<float>(draw()); });
  return matrix;
}

/// Checks each set of weights on its own, value by value. `loss` adds its gradient, and always sees the same noise.
void check_gradients(const WeightList& all, const std::function<double()>& loss) {
  constexpr float step = 2e-3F;
  const double middle = loss();
  std::vector<Matrix> gradients;
  for (const Weights* weights : all) gradients.push_back(weights->gradient);
  for (std::size_t part = 0; part < all.size(); ++part) {
    Matrix& values = all[part]->value;
    double length = 0;
    double error = 0;
    Index kinks = 0;
    for (Index at = 0; at < values.rows() * values.columns(); ++at) {
      float& value = values[at / values.columns()][at % values.columns()];
      const float start = value;
      value = start + step;
      const double above = loss();
      value = start - step;
      const double below = loss();
      const double slope = (above - below) / (2 * step);
      value = start;
      // A step across a rectifier's kink has two slopes, and says nothing of the gradient.
      if (std::abs(above + below - 2 * middle) / step > 0.01 + 0.02 * std::abs(slope)) {
        ++kinks;
        continue;
      }
      length += slope * slope;
      error += std::pow(slope - gradients[part][at / values.columns()][at % values.columns()], 2);
    }
    CAPTURE(part, length);
    CHECK(4 * kinks <= values.rows() * values.columns());
    // The second term is float32's rounding of the loss, over the step.
    CHECK(std::sqrt(error) <= 0.02 * std::sqrt(length) + 5e-4 * std::sqrt(values.rows() * values.columns()));
  }
}

TEST_CASE("log gamma and its two derivatives match the standard library") {
  const double x = GENERATE(1e-3, 0.25, 1.0, 3.7, 40.0);
  const LogGamma found = log_gamma(four(x));
  const double h = 1e-3 * x;
  CHECK_THAT(found.value[0], WithinAbs(std::lgamma(x), 3e-5));
  CHECK_THAT(found.digamma[0], WithinRel((std::lgamma(x + h) - std::lgamma(x - h)) / (2 * h), 1e-4));
  CHECK_THAT(found.trigamma[0],
             WithinRel((std::lgamma(x + h) - 2 * std::lgamma(x) + std::lgamma(x - h)) / h / h, 2e-4));
}

TEST_CASE("softplus keeps its relative accuracy in both tails") {
  const double x = GENERATE(-15.0, -4.7, -4.5, 0.0, 3.0, 30.0);
  CHECK_THAT(softplus(four(x)).value[0], WithinRel(std::log1p(std::exp(x)), 2e-5));
  CHECK_THAT(softplus(four(x)).slope[0], WithinRel(1 / (1 + std::exp(-x)), 1e-5));
}

TEST_CASE("Adam follows a worked example, with clipping and decay") {
  Weights weights(1, 2, 1);
  Adam adam({&weights}, {.epsilon = 0.01F, .decay = 0.1F, .longest = 0.5F});
  weights.gradient[0][0] = 3;
  weights.gradient[0][1] = -4;
  adam.step(0.1F);
  CHECK_THAT(weights.value[0][0], WithinAbs(0.99 - 0.1 * 0.3 / 0.31, 1e-5));
  CHECK_THAT(weights.value[0][1], WithinAbs(0.99 + 0.1 * 0.4 / 0.41, 1e-5));
  const double before = weights.value[0][0];
  weights.gradient[0][0] = 0.1F;
  adam.step(0.1F);
  const double mean = (0.9 * 0.03 + 0.01) / 0.19;
  const double square = (0.999 * 9e-5 + 1e-5) / (1 - 0.999 * 0.999);
  CHECK_THAT(weights.value[0][0], WithinAbs(0.99 * before - 0.1 * mean / (std::sqrt(square) + 0.01), 1e-5));
}

TEST_CASE("an epoch deals every cell once, and never a batch of one or two") {
  const Index cells = GENERATE(3, 16, 17, 18, 19, 40);
  Minibatches batches(sequence(0, cells), 16, random_for(cells));
  std::vector<Index> dealt;
  for (Index number = 0; number < batches.per_epoch(); ++number) {
    const std::span batch = batches.next();
    CHECK(batch.size() >= 3);
    dealt.insert(dealt.end(), batch.begin(), batch.end());
  }
  std::ranges::sort(dealt);
  CHECK(dealt == sequence(0, cells));
}

TEST_CASE("veloVI's gradient matches finite differences in every weight") {
  Random random = random_for(GENERATE(1, 2));
  Matrix expression = random_matrix(6, 8, [&] { return random.uniform(); });
  for (Index cell = 0; cell < 6; ++cell) expression[cell][3] = expression[cell][7] = 0;
  velovi::Network network(expression, 3, 8, random);
  const WeightList weights = network.weights();
  // One gene has equal rates, where the closed form is singular.
  weights[0]->value[velovi::Kinetics::gamma][0] = weights[0]->value[velovi::Kinetics::beta][0];
  check_gradients(weights, [&] { return network.add_gradient(expression, 0.4F, random); });
}

TEST_CASE("scTour's gradient matches finite differences in every weight") {
  Random random = random_for(GENERATE(1, 2));
  const Matrix logged = random_matrix(4, 5, [&] { return std::log1p(random.poisson(2)); });
  sctour::Network network(5, 8, random);
  const WeightList weights = network.weights();
  // Spreads the times, so that no step changes their order and the field's gradient is not tiny.
  for (Index unit = 0; unit < 8; ++unit) weights[3]->value[unit][2 * sctour::latent] *= 10;
  check_gradients(weights, [&] { return network.add_gradient(logged, random); });
}

TEST_CASE("veloVI's course solves the splicing equations") {
  const double gamma = GENERATE(0.3, 0.99, 1.0, 1.03, 4.0);
  double u = 0.4;
  double s = 0.7;
  for (int step = 0; step < 200'000; ++step) {
    s += 1e-5 * (u - gamma * s);
    u += 1e-5 * (2 - u);
  }
  const velovi::Course course({four(2), four(1), four(gamma)}, {four(0.4), four(0.7)}, four(2));
  CHECK_THAT(course.end().u[0], WithinAbs(u, 1e-4));
  CHECK_THAT(course.end().s[0], WithinAbs(s, 1e-4));
}

TEST_CASE("the Dirichlet draws have the distribution's means and variances") {
  const std::array<double, 4> a{0.05, 0.25, 1.5, 4};
  Random random = random_for(3);
  const velovi::NoisePool pool(1, random);
  Rows drawn(4);
  for (int draw = 0; draw < 10'000; ++draw) {
    const auto found = velovi::dirichlet_draw({four(a[0]), four(a[1]), four(a[2]), four(a[3])}, pool.runs(random), 0);
    for (Index at = 0; at < 16; ++at) drawn[at / 4].push_back(found.probability[at / 4][at % 4]);
  }
  for (Index state = 0; state < 4; ++state) {
    const double mean = a[state] / 5.8;
    CHECK_THAT(average(drawn[state]), WithinAbs(mean, 0.003));
    CHECK_THAT(covariance(drawn[state], drawn[state]), WithinRel(mean * (1 - mean) / 6.8, 0.1));
  }
}

TEST_CASE("directional variance follows a worked example") {
  std::vector samples(3, Matrix(1, 3));
  samples[0][0][0] = samples[1][0][0] = samples[2][0][1] = 1;
  // The mean is (2, 1, 0) / 3, so the correlations are sqrt(3) / 2, twice, and 0.
  CHECK_THAT(velovi::directional_variance(samples)[0], WithinAbs(1.0 / 6, 1e-6));
}

struct BumpData {
  unitvelo::Values values{};
  std::vector<unitvelo::Observation> cells;

  explicit BumpData(Random random) {
    for (Float4& value : values) value = four(random.uniform(-0.5, 1.5));
    for (int cell = 0; cell < 40; ++cell)
      cells.push_back({four(1), four(random.uniform()), four(random.uniform(0, 4)), four(random.uniform(-2, 4))});
  }
};

TEST_CASE("UniTVelo's gradient matches finite differences") {
  const BumpData data(random_for(GENERATE(range(0, 5))));
  const auto loss = [&](Index part, float step) {
    unitvelo::Values moved = data.values;
    moved[part] += step;
    const unitvelo::Errors errors = unitvelo::errors_of(moved, data.cells, 0, 0);
    return 0.5 * errors.spliced[0] + 2.0 * errors.unspliced[0];
  };
  const unitvelo::Errors found = unitvelo::errors_of(data.values, data.cells, 0.5F, 2);
  for (Index part = 0; part < unitvelo::parts; ++part) {
    const double slope = (loss(part, 5e-3F) - loss(part, -5e-3F)) / 1e-2;
    CHECK_THAT(found.gradient[part][0], WithinRel(slope, 5e-3) || WithinAbs(slope, 1e-4 * loss(part, 0)));
  }
}

TEST_CASE("the boxed search finds the nearest point of a bump's curve") {
  const BumpData data(random_for(GENERATE(range(0, 5))));
  const unitvelo::Bump bump(data.values);
  const std::vector<Index> found = unitvelo::nearest_times(bump, 0, data.cells);
  for (std::size_t cell = 0; cell < found.size(); ++cell) {
    const auto distance = [&](Index place) {
      const auto point = bump.at(four(place) / (unitvelo::grid_times - 1));
      return std::hypot(point.s[0] - data.cells[cell].s[0], point.u[0] - data.cells[cell].u[0]);
    };
    CHECK_THAT(distance(found[cell]),
               WithinAbs(distance(std::ranges::min(sequence(0, unitvelo::grid_times), {}, distance)), 1e-5));
  }
}

}  // namespace
}  // namespace velosplit::test
