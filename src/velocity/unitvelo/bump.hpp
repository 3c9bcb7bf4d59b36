// UniTVelo's model of four genes side by side: spliced expression is a Gaussian bump in time.
#pragma once

#include <array>

#include "network/functions.hpp"

namespace velosplit::unitvelo {

/// The optimised values. The first four make up the spliced block.
enum Part : std::uint8_t { log_height, log_narrowness, peak, offset, log_gamma, log_beta, intercept, parts };
using Values = std::array<Float4, parts>;

struct Bump {
  struct At {
    Float4 lag;  ///< From the peak.
    Float4 bump;
    Float4 s;
    Float4 velocity;
    Float4 u;
  };

  Float4 height, narrowness, peak_time, level, gamma, by_beta, u_level;

  explicit Bump(const Values& values)
      : height(exp(values[log_height])),
        narrowness(exp(values[log_narrowness])),
        peak_time(values[peak]),
        level(values[offset]),
        gamma(exp(values[log_gamma])),
        by_beta(exp(-values[log_beta])),
        u_level(values[intercept]) {}

  [[nodiscard]] At at(Float4 time) const {
    const Float4 lag = time - peak_time;
    const Float4 bump = height * floored_exp(-narrowness * lag * lag);
    const Float4 velocity = -2 * narrowness * lag * bump;
    return {lag, bump, bump + level, velocity, (velocity + gamma * (bump + level)) * by_beta + u_level};
  }
};

/// A cell, or the mean of the cells in one bin of time.
struct Observation {
  Float4 cells;
  Float4 time;
  Float4 s;
  Float4 u;
};

struct Errors {
  Float4 spliced;  ///< Sums of squares.
  Float4 unspliced;
  Values gradient;
};

/// The gradient is that of the two sums, each counted with its weight.
Errors errors_of(const Values& values, std::span<const Observation> observations, float spliced_weight,
                 float unspliced_weight);

/// Equal bins over the span of each gene's times. Adds the squares that binning hides to `hidden`.
std::vector<Observation> binned(std::span<const Observation> cells, Index bins, Float4& hidden);

constexpr Index grid_times = 3000;

/// For one of the four genes, each cell's nearest point of the curve, on an even grid of times from 0 to 1.
std::vector<Index> nearest_times(const Bump& bump, Index lane, std::span<const Observation> cells);

}  // namespace velosplit::unitvelo
