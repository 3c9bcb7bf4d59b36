#include "velocity/dynamical/gene_dynamics.hpp"

#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr float time_span = 20;

/// The variance of distances that are given a sign; 1 if there is none.
float signed_variance(const std::vector<float>& squared, const std::vector<float>& sign) {
  std::vector<float> distances(squared.size());
  std::ranges::transform(squared, sign, distances.begin(),
                         [](float value, float side) { return side == 0 ? 0 : std::copysign(std::sqrt(value), side); });
  const float variance = mean(squared) - mean(distances) * mean(distances);
  return variance > 0 ? variance : 1;
}

/// Over the fitted cells in the upper two thirds of both layers.
float likelihood(const PhasePlane& plane, const CellValues& error, const std::vector<float>& spliced_residual) {
  const float u_cut = std::ranges::max(picked(plane.u.cells(), plane.fit_cells)) / 3;
  const float s_cut = std::ranges::max(picked(plane.s.cells(), plane.fit_cells)) / 3;
  std::vector<Index> upper = plane.fit_cells;
  std::erase_if(upper, [&](Index cell) { return plane.u[cell] <= u_cut || plane.s[cell] <= s_cut; });
  if (upper.empty()) return 0;
  const std::vector<float> errors = picked(error.cells(), upper);
  const float variance = signed_variance(errors, picked(spliced_residual, upper));
  const auto count = static_cast<float>(upper.size());
  const float effective = std::max(2.0F, count - 0.01F * static_cast<float>(plane.cells()));
  return std::exp(-mean(errors) * count / (2 * effective * variance)) /
         std::sqrt(2 * std::numbers::pi_v<float> * variance);
}

float span_of(const std::vector<float>& time, float switch_time) {
  float rising = 0;
  float falling = 0;
  float moving = 0;
  for (const float now : time) {
    // A mean of equal times is equal to them only up to rounding.
    const bool at_switch = std::abs(now - switch_time) <= 1e-6F * switch_time;
    if (now < switch_time && !at_switch) rising = std::max(rising, now);
    falling = std::max(falling, now - switch_time);
    moving += now == 0 || at_switch ? 0 : 1;
  }
  const float span = (rising + falling) / (moving > 0 ? moving / static_cast<float>(time.size()) : 1);
  return span > 0 ? span : 1;
}

/// On the fit's own time scale, and not yet limited by what a cell holds.
std::vector<float> curve_velocity(const PhasePlane& plane, const Rates& rates) {
  const Curve curve(rates);
  const BranchTimes times = assign_times(plane, rates, true).branch;
  const Quad distances = state_distances(plane, rates, times);
  std::vector<float> nearer;
  std::vector<float> side;
  for (Index cell = 0; cell < plane.cells(); ++cell) {
    const bool on = distances[cell][1] < distances[cell][0];
    nearer.push_back(distances[cell][on ? 1 : 0]);
    side.push_back(plane.s[cell] -
                   (on ? curve.on.at(times.on[cell] - Float4{}) : curve.off.at(times.off[cell] - Float4{})).s[0]);
  }
  const float variance = signed_variance(nearer, side);
  const float farthest = -2 * variance * std::log(1e-6F * 2 * std::numbers::pi_v<float> * std::sqrt(variance));

  CellValues time(plane.cells());
  std::vector<bool> moving(plane.cells());
  for (Index cell = 0; cell < plane.cells(); ++cell) {
    const Float4 smoothed = list_product(plane.smoothing->weights(), cell, distances);
    const State state = nearest_state(smoothed);
    moving[cell] = (state == State::on || state == State::off) && std::min(smoothed[0], smoothed[1]) <= farthest;
    if (moving[cell]) time[cell] = state == State::on ? times.on[cell] : curve.switch_time + times.off[cell];
  }
  std::vector<float> velocity = smooth(plane.smoothing->weights(), time.cells());
  for (Index cell = 0; cell < plane.cells(); ++cell) {
    const Place place = curve.at(velocity[cell] - Float4{});
    velocity[cell] = moving[cell] ? static_cast<float>(rates.beta * place.x[0] - rates.gamma * place.s[0]) : 0;
  }
  return velocity;
}

}  // namespace

std::optional<Recovery> checked_recovery(const PhasePlane& plane) {
  Recovery recovery = recover_dynamics(plane);
  const auto [alpha, beta, gamma, switch_time, scaling] = recovery.rates;
  const bool sound = std::min({alpha, beta, gamma, switch_time, scaling}) > 0 &&
                     std::isfinite(alpha + beta + gamma + switch_time + scaling);
  return sound ? std::optional(std::move(recovery)) : std::nullopt;
}

GeneDynamics gene_dynamics(const PhasePlane& plane, const Recovery& recovery) {
  const Rates& rates = recovery.rates;
  const Curve curve(rates);
  GeneDynamics result{.last_gain = recovery.last_gain,
                      .time = smooth(plane.smoothing->weights(), recovery.time.cells()),
                      .velocity = curve_velocity(plane, rates)};
  const float stretch = time_span / span_of(result.time, curve.switch_time);
  for (Index cell = 0; cell < plane.cells(); ++cell) {
    const Place place = curve.at(recovery.time[cell] - Float4{});
    result.unspliced_residual.push_back(plane.u[cell] - static_cast<float>(rates.scaling) * place.x[0]);
    result.spliced_residual.push_back(plane.s[cell] - place.s[0]);
    result.time[cell] *= stretch;
    result.velocity[cell] = std::max(result.velocity[cell] / stretch, -plane.s[cell]);
  }
  result.likelihood = likelihood(plane, recovery.error, result.spliced_residual);
  result.rates = {rates.alpha / stretch, rates.beta / stretch, rates.gamma / stretch, rates.switch_time * stretch,
                  rates.scaling};
  return result;
}

}  // namespace velosplit
