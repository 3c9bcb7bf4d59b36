#include "velocity/dynamical/first_guess.hpp"

#include "stats/summary.hpp"

namespace velosplit {
namespace {

/// Where the values have a second, upper mode, if a density estimate shows a clear one.
std::optional<float> upper_mode(const std::vector<float>& values) {
  constexpr int points = 30;
  const auto count = static_cast<float>(values.size());
  const float bandwidth = deviation(values, 1) * std::pow(count, -0.2F);
  const auto [lowest, highest] = std::ranges::minmax(values);
  const auto position = [&](auto point) {
    return lowest + (highest - lowest) * static_cast<float>(point) / (points - 1);
  };

  std::vector<float> density;
  for (int first = 0; first < points; first += 4) {
    const Float4 at{position(first), position(first + 1), position(first + 2), position(first + 3)};
    const Float4 sum = sum_of(static_cast<Index>(values.size()), [&](Index cell) {
      const Float4 z = (at - values[cell]) / bandwidth;
      return exp(-z * z / 2);
    });
    for (int lane = 0; lane < 4; ++lane)
      density.push_back(sum[lane] / (count * bandwidth * std::sqrt(2 * std::numbers::pi_v<float>)));
  }
  density.resize(points);
  const auto valley = std::min_element(density.begin() + 13, density.begin() + 17);
  const auto peak = std::max_element(valley, density.end());
  const float z =
      (*peak - mean({valley, density.end()})) / std::max(1.0F, deviation(density, 0) / std::sqrt(float{points}));
  constexpr float one_in_a_thousand = 3.0902F;
  if (z <= one_in_a_thousand) return std::nullopt;
  const auto top = peak - density.begin();
  return (position(top) + position(std::min<std::ptrdiff_t>(top + 1, points - 1))) / 2;
}

}  // namespace

Rates first_guess(const PhasePlane& plane) {
  Rates rates{.beta = 1, .scaling = plane.u_spread / plane.s_spread};
  const std::vector<float> s = picked(plane.s.cells(), plane.fit_cells);
  std::vector<float> x = picked(plane.u.cells(), plane.fit_cells);
  for (float& value : x) value /= static_cast<float>(rates.scaling);

  const float s_cut = quantile(s, 0.98);
  const float x_cut = quantile(x, 0.98);
  std::vector<float> top_s;
  std::vector<float> top_x;
  double xs = 0;
  double ss = 0;
  for (std::size_t cell = 0; cell < s.size(); ++cell) {
    if (s[cell] >= s_cut || x[cell] >= x_cut) top_x.push_back(x[cell]);
    if (s[cell] < s_cut) continue;
    top_s.push_back(s[cell]);
    xs += x[cell] * s[cell];
    ss += s[cell] * s[cell];
  }
  rates.gamma = xs / ss + 1e-6;
  if (rates.gamma < 0.05 / rates.scaling) {
    rates.gamma *= 1.2;
  } else if (rates.gamma > 1.5 / rates.scaling) {
    rates.gamma /= 1.2;
  }
  float x_steady = mean(top_x);
  const float s_steady = mean(top_s);
  rates.alpha = x_steady;
  if (const auto mode = upper_mode(x); mode && upper_mode(s)) {
    x_steady = (x_steady + *mode) / 2;
    rates.alpha = rates.gamma * s_steady;
    rates.beta = rates.alpha / x_steady;
  }
  rates.switch_time = Branch(rates, rates.alpha, 0, 0).time_of({x_steady - Float4{}, s_steady - Float4{}})[0];
  return rates;
}

}  // namespace velosplit
