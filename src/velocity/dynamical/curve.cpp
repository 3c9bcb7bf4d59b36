#include "velocity/dynamical/curve.hpp"

namespace velosplit {
namespace {

/// The two-exponential form is singular where the rates are equal, so there they are kept a little apart.
double distinct_gamma(const Rates& rates) {
  constexpr double least_gap = 1e-3;
  return std::abs(rates.gamma - rates.beta) < least_gap * rates.beta ? rates.beta * (1 + least_gap) : rates.gamma;
}

}  // namespace

Branch::Branch(const Rates& rates, double alpha, double start_x, double start_s)
    : beta_(static_cast<float>(rates.beta)),
      gamma_(static_cast<float>(distinct_gamma(rates))),
      mixing_(beta_ / (gamma_ - beta_)),
      end_x_(static_cast<float>(alpha / beta_)),
      end_s_(static_cast<float>(alpha / gamma_)),
      gap_x_(static_cast<float>(start_x - end_x_)),
      gap_s_(static_cast<float>(start_s - end_s_) - mixing_ * gap_x_) {}

Outline outline(const Rates& rates) {
  constexpr int steps = 48;
  const Curve curve(rates);
  const auto fading = static_cast<float>(6 / std::min(rates.beta, rates.gamma));
  Outline result;
  for (const bool rising : {true, false}) {
    for (int step = 0; step <= steps; ++step) {
      // Each branch bends most at its start.
      const Float4 share = static_cast<float>(step * step) / (steps * steps) - Float4{};
      const Place place = rising ? curve.on.at(share * curve.switch_time) : curve.off.at(share * fading);
      result.unspliced.push_back(place.x[0] * static_cast<float>(rates.scaling));
      result.spliced.push_back(place.s[0]);
    }
  }
  return result;
}

}  // namespace velosplit
