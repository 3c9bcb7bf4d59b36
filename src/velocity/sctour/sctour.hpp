#pragma once

#include <utility>

#include "velocity/method.hpp"

namespace velosplit {

/// Learns a time and a latent vector field from spliced counts alone, which cannot tell it a direction.
/// So the root region is made early or, if there is none, the end with more detected genes.
class ScTour final : public Method {
 public:
  explicit ScTour(TrainingOptions options) : options_(std::move(options)) {}

  [[nodiscard]] BlockFit fit_sample(const FitInput& input) const override;
  [[nodiscard]] bool compares_roots() const override { return false; }

 private:
  TrainingOptions options_;
};

}  // namespace velosplit
