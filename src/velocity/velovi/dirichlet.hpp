// Draws of a gene's four state probabilities that can be differentiated in their concentrations.
#pragma once

#include <array>

#include "network/functions.hpp"
#include "stats/random.hpp"

namespace velosplit::velovi {

/// Induction, its steady state, repression, and its steady state.
constexpr Index states = 4;
using ByState = std::array<Float4, states>;

/// Noise drawn once and read from random places, since a fresh draw would cost more than the model does.
class NoisePool {
 public:
  /// One cell's noise for each state, to be indexed by the four of genes.
  struct Runs {
    std::array<const Float4*, states> normal;
    std::array<const Float4*, states> first_log_uniform;
    std::array<const Float4*, states> second_log_uniform;
  };

  NoisePool(Index fours, Random& random);
  [[nodiscard]] Runs runs(Random& random) const;

 private:
  static constexpr Index starts = 16'384;

  std::vector<Float4> normal_;
  std::vector<Float4> log_uniform_;
};

struct DirichletDraw {
  ByState probability;
  ByState log_probability;
  ByState slope;  ///< Of each state's log gamma variate, in its concentration.
};

/// A Gamma(a + 2) variate by Wilson and Hilferty's cube, brought down to Gamma(a) by two exact uniform factors.
[[gnu::always_inline]] inline DirichletDraw dirichlet_draw(const ByState& concentration, const NoisePool::Runs& noise,
                                                           Index four) {
  DirichletDraw draw{};
  ByState& logs = draw.log_probability;
  for (Index state = 0; state < states; ++state) {
    const Float4 a = concentration[state];
    const Float4 by_shape = 1 / (a + 2);
    const Float4 spread = noise.normal[state][four] * sqrt(by_shape) * (1.0F / 3);
    const Float4 base = 1 - by_shape * (1.0F / 9) + spread;
    const Float4 by_product = 1 / (a * (a + 1));
    const Float4 first = noise.first_log_uniform[state][four] * a * by_product;
    const Float4 second = noise.second_log_uniform[state][four] * (a + 1) * by_product;
    logs[state] = log((a + 2) * base * base * base) + first + second;
    draw.slope[state] =
        by_shape * (1 + (by_shape * (1.0F / 3) - 1.5F * spread) / base) - (first * a + second * (a + 1)) * by_product;
  }
  const Float4 top = max(max(logs[0], logs[1]), max(logs[2], logs[3]));
  Float4 sum{};
  for (Index state = 0; state < states; ++state) sum += draw.probability[state] = floored_exp(logs[state] -= top);
  const Float4 log_sum = log(sum);
  const Float4 by_sum = 1 / sum;
  for (Index state = 0; state < states; ++state) {
    draw.probability[state] *= by_sum;
    logs[state] -= log_sum;
  }
  return draw;
}

}  // namespace velosplit::velovi
