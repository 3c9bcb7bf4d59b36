#pragma once

#include "velocity/method.hpp"

namespace velosplit {

/// A flatter slope means too few unspliced counts to say anything.
constexpr float min_gamma = 0.01F;

/// Velocity is Mu - gamma Ms, with the slope gamma taken from the cells presumed to be at steady state.
/// With second moments this is the stochastic model, which refines the slope of the used genes.
class SteadyState final : public Method {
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
