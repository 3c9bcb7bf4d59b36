#pragma once

#include "velocity/dynamical/curve.hpp"
#include "velocity/method.hpp"

namespace velosplit {

/// Fits each gene's whole course of induction and repression, and gives every cell a time on it.
/// The used genes are all that could be fitted.
class Dynamical final : public GeneMethod {
 public:
  explicit Dynamical(float min_r2) : min_r2_(min_r2) {}

  [[nodiscard]] BlockFit fit(const GeneBlock& block, const Draw& draw, const GeneFlags* refit_genes) const override;
  [[nodiscard]] bool compares_roots() const override { return false; }
  [[nodiscard]] std::vector<Index> velocity_genes(const Velocities& velocities) const override;
  [[nodiscard]] std::vector<float> shared_time(const Velocities& velocities, const Graph& smoothing,
                                               const std::vector<Index>& root_region) const override;

 private:
  float min_r2_;
};

/// One gene's rates, from the parameters of a fit.
Rates rates_in(const Parameters& parameters, Index gene);

}  // namespace velosplit
