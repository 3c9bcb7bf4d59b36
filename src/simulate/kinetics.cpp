#include "simulate/kinetics.hpp"

#include <cmath>

namespace velosplit {

Abundance Kinetics::advance(Abundance start, double alpha, double time) const {
  const double unspliced_left = std::exp(-beta * time);
  const double spliced_left = std::exp(-gamma * time);
  const double lag =
      std::abs(gamma - beta) < 1e-7 * beta ? -time * unspliced_left : (spliced_left - unspliced_left) / (gamma - beta);
  const Abundance target = steady_state(alpha);
  return {target.unspliced + (start.unspliced - target.unspliced) * unspliced_left,
          target.spliced + (start.spliced - target.spliced) * spliced_left + (alpha - beta * start.unspliced) * lag};
}

}  // namespace velosplit
