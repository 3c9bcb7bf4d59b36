#pragma once

#include <utility>

#include "velocity/method.hpp"

namespace velosplit {

/// Fits each gene's spliced expression as a bump in time, starting from the diffusion pseudotime of the root region.
class UniTVelo final : public Method {
 public:
  UniTVelo(float min_r2, TrainingOptions options) : min_r2_(min_r2), options_(std::move(options)) {}

  [[nodiscard]] BlockFit fit_sample(const FitInput& input) const override;
  [[nodiscard]] bool compares_roots() const override { return true; }

 private:
  float min_r2_;
  TrainingOptions options_;
};

}  // namespace velosplit
