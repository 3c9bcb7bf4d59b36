#pragma once

#include "velocity/method.hpp"

namespace velosplit {

/// A flatter slope means too few unspliced counts to say anything.
constexpr float min_gamma = 0.01F;

/// Of u on s, through the origin.
struct Line {
  float slope = 0;
  float r2 = 0;
};

Line all_cell_line(const std::vector<float>& u, const std::vector<float>& s);

/// The slope and R2 of the steady-state model for moments that are already smoothed.
std::vector<Line> steady_state_lines(const PerLayer<Panels>& moments);

/// Velocity is Mu - gamma Ms, with the slope gamma taken from the cells presumed to be at steady state.
/// With second moments this is the stochastic model, which refines the slope of the used genes.
class SteadyState final : public GeneMethod {
 public:
  enum class Order : std::uint8_t { first, second };

  SteadyState(Order order, float min_r2) : order_(order), min_r2_(min_r2) {}

  [[nodiscard]] BlockFit fit(const GeneBlock& block, const Draw& draw, const GeneFlags* refit_genes) const override;
  [[nodiscard]] bool compares_roots() const override { return order_ == Order::second; }

 private:
  Order order_;
  float min_r2_;
};

}  // namespace velosplit
