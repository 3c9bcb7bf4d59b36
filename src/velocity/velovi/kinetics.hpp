#pragma once

#include "network/layers.hpp"
#include "velocity/velovi/course.hpp"
#include "velocity/velovi/dirichlet.hpp"

namespace velosplit::velovi {

constexpr float total_time = 20;

/// One cell's rows. Each is made of runs of all genes, each run padded to a whole number of fours.
struct CellRows {
  std::span<Float4> times;           ///< Logits of the share of induction, then of repression, that has passed.
  std::span<Float4> concentrations;  ///< For each state, before the softplus.
};

struct Expectation {
  std::span<Float4> velocity;
  std::span<Float4> time;
  std::span<Float4> drawn_velocity;  ///< Under one draw of the state probabilities, and not their mean.
};

/// Every gene's rates, switch time and noise, and the likelihood of a cell under them.
class Kinetics {
 public:
  enum Row : std::uint8_t { alpha, beta, gamma, switch_time, u_variance, s_variance, rows };

  /// Each cell's row holds all s, then all u.
  Kinetics(const Matrix& expression, Index genes, Random& random);

  Weights& weights() { return raw_; }
  [[nodiscard]] std::vector<float> values(Row row) const;

  /// Must come before a batch.
  void prepare();
  /// The reconstruction loss and the divergence of the states. Turns the rows into `scale` times their gradient.
  float cell_loss(std::span<const Float4> expression, CellRows cell, Random& random, float scale);
  /// Adds the batch's gradient to the weights, with that of a pull of each switch point to the gene's top cells.
  /// Returns that penalty.
  double finish(float scale, float penalty_weight);

  /// Adds to the velocity and the time, and writes the drawn velocity.
  void expect(CellRows cell, Random& random, Expectation into) const;

 private:
  struct FourGenes {
    Float4 live;
    Levels anchor;
    Rates rates;
    Float4 switch_at;
    Levels precision, log_norm, at_switch, steady;
    Rates by_rates;
    Float4 by_switch_at;
    Levels by_variance, by_switch_levels, by_steady;
  };

  [[nodiscard]] Softplus value(Row row, Index four) const;

  Weights raw_;
  NoisePool noise_;
  std::vector<FourGenes> genes_;
};

}  // namespace velosplit::velovi
