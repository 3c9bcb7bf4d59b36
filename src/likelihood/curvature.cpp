#include "likelihood/curvature.hpp"

#include <cmath>

#include "intervals/bootstrap.hpp"

namespace velosplit {
namespace {

struct Prior {
  double centre = 0;
  double spread = 0;
};

/// Weak, and on nuisance coordinates only. Without them an empty state or Poisson noise would put the maximum at
/// infinity, although the rates themselves are well determined.
constexpr std::array<Prior, coordinate::count> priors{
    {{0, HUGE_VAL}, {0, HUGE_VAL}, {0, 1}, {1, 0.7}, {-3, 1.5}, {2.3, 1.5}, {2.3, 1.5}, {0, 2}, {0, 2}, {0, 2}}};

constexpr double rate_limit = 1e3;
/// Of a rate's logarithm. Beyond it a symmetric interval is a poor guide.
constexpr double widest_error = 0.25;
constexpr double highest_correlation = 0.98;
/// A quadratic falls by 1.92 at the ends of its 95% interval.
constexpr double least_fall = 0.75;

Objective penalised(const CountLikelihood& likelihood) {
  return [&likelihood](const Vector& at) {
    Slope slope = likelihood.evaluate(at);
    for (std::size_t which = 0; which < at.size(); ++which) {
      const double z = (at[which] - priors[which].centre) / priors[which].spread;
      slope.value -= z * z / 2;
      slope.gradient[which] -= z / priors[which].spread;
    }
    return slope;
  };
}

/// Cells on one side of a loop can be read as rising to a lower slope or as falling from a higher one, so both are
/// tried.
std::vector<Maximum> maxima(const Objective& objective, double alpha, double gamma) {
  std::vector<Maximum> found;
  for (const double lean : {0, -1, 1}) {
    Vector start(priors.size());
    std::ranges::transform(priors, start.begin(), &Prior::centre);
    start[coordinate::alpha] = std::log(alpha);
    start[coordinate::gamma] = std::log(gamma) + 0.5 * lean;
    start[coordinate::rising_odds] = -2 * lean;
    start[coordinate::falling_odds] = 2 * lean;
    found.push_back(maximise(objective, start));
  }
  std::erase_if(found, [](const Maximum& maximum) { return !std::isfinite(maximum.value); });
  std::ranges::stable_sort(found, std::greater(), &Maximum::value);
  return found;
}

Vector along(Vector from, const Vector& direction, double length) {
  for (std::size_t at = 0; at < from.size(); ++at) from[at] += length * direction[at];
  return from;
}

/// Whether slopes outside the interval fit nearly as well: at another maximum, or because the surface flattens out.
bool has_rival(const Objective& objective, const std::vector<Maximum>& found, const Vectors& covariance) {
  const Maximum& best = found[0];
  const Vector& ridge = covariance[coordinate::gamma];
  const double error = std::sqrt(ridge[coordinate::gamma]);
  const auto is_rival = [&](const Maximum& other) {
    return std::abs(other.at[coordinate::gamma] - best.at[coordinate::gamma]) > normal_975 * error &&
           best.value - other.value < 3;
  };
  const auto flattens = [&](double side) {
    return best.value - maximise(objective, along(best.at, ridge, side * normal_975 / error), coordinate::gamma).value <
           least_fall;
  };
  return std::ranges::any_of(found, is_rival) || flattens(-1) || flattens(1);
}

std::vector<std::string> doubts(const Objective& objective, const std::vector<Maximum>& found,
                                const std::optional<Vectors>& covariance) {
  const Maximum& best = found[0];
  const double limit = std::log(rate_limit);
  if (best.at[coordinate::alpha] < -limit || std::abs(best.at[coordinate::gamma]) > limit) return {"boundary"};
  if (!best.converged) return {"unconverged"};
  if (!covariance) return {"flat"};
  const double alpha_error = std::sqrt((*covariance)[coordinate::alpha][coordinate::alpha]);
  const double gamma_error = std::sqrt((*covariance)[coordinate::gamma][coordinate::gamma]);
  std::vector<std::string> flags;
  if (gamma_error > widest_error || has_rival(objective, found, *covariance)) flags.emplace_back("flat");
  if (std::abs((*covariance)[coordinate::alpha][coordinate::gamma]) > highest_correlation * alpha_error * gamma_error)
    flags.emplace_back("correlated");
  return flags;
}

}  // namespace

Curvature likelihood_curvature(const PerLayer<std::vector<float>>& counts, const PerLayer<std::vector<float>>& exposure,
                               double alpha, double gamma) {
  const CountLikelihood likelihood(counts, exposure);
  const Objective objective = penalised(likelihood);
  const std::vector<Maximum> found = alpha > 0 && gamma > 0 ? maxima(objective, alpha, gamma) : std::vector<Maximum>();
  if (found.empty()) return {missing, missing, missing, {"boundary"}};
  const Vector& best = found[0].at;
  const std::optional<Vectors> covariance = inverse_curvature(objective, best);
  Curvature result{std::exp(best[coordinate::alpha]), std::exp(best[coordinate::gamma]),
                   likelihood.evaluate(best).value, doubts(objective, found, covariance)};
  if (!covariance || !result.flags.empty()) return result;

  const std::array rates{result.alpha, result.gamma};
  for (std::size_t row = 0; row < 2; ++row) {
    result.covariance.push_back(
        {rates[row] * (*covariance)[row][0] * rates[0], rates[row] * (*covariance)[row][1] * rates[1]});
  }
  // A cell's influence is its score along gamma's row of the covariance.
  constexpr double step = 1e-2;
  std::array<Vector, 2> terms;
  for (std::size_t side = 0; side < 2; ++side) {
    std::ignore =
        likelihood.evaluate(along(best, (*covariance)[coordinate::gamma], side == 0 ? -step : step), &terms[side]);
  }
  for (std::size_t cell = 0; cell < terms[0].size(); ++cell) {
    result.influence.push_back(static_cast<float>(result.gamma * (terms[1][cell] - terms[0][cell]) / (2 * step)));
  }
  return result;
}

CurvatureIntervals curvature_intervals(const Curvature& curvature, const PerLayer<std::vector<float>>& normalised,
                                       const Graph& smoothing, const std::vector<Index>& cells) {
  Vector weight(smoothing.lists());
  for (const Index cell : cells)
    smoothing.each(cell, [&](Index other, float share) { weight[other] += share / static_cast<double>(cells.size()); });
  const auto state = [&](Layer layer) {
    return std::inner_product(weight.begin(), weight.end(), normalised[layer].begin(), 0.0);
  };
  const RatesAndState at{1, curvature.gamma, state(Layer::unspliced), state(Layer::spliced)};
  const double gamma_variance = curvature.covariance.at(1)[1];

  // Every estimate is a sum of independent cells' errors, so covariances are sums of their products.
  Vectors joint(4, Vector(4));
  double influence_squares = 0;
  for (const float influence : curvature.influence) influence_squares += influence * influence;
  const double to_information = std::sqrt(gamma_variance / influence_squares);
  for (std::size_t cell = 0; cell < weight.size(); ++cell) {
    const Vector error{0, to_information * curvature.influence[cell],
                       weight[cell] * (normalised.unspliced[cell] - at.unspliced),
                       weight[cell] * (normalised.spliced[cell] - at.spliced)};
    for (std::size_t row = 0; row < 4; ++row) joint[row] = along(joint[row], error, error[row]);
  }
  const auto pooled = static_cast<Index>(std::ranges::count_if(weight, [](double share) { return share > 0; }));
  joint[2][2] += variance_floor(static_cast<float>(curvature.gamma), pooled);
  return {normal_interval(curvature.gamma, gamma_variance), delta_interval(at, {{0, 0}, {0, gamma_variance}}),
          delta_interval(at, joint)};
}

}  // namespace velosplit
