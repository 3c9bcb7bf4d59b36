#pragma once

#include <utility>

#include "velocity/method.hpp"

namespace velosplit {

/// The dynamical model's kinetics under a variational autoencoder, which couples the genes' times.
class VeloVI final : public Method {
 public:
  /// Rescaled: each layer of each gene runs from 0 to 1, and only steady-state velocity genes are kept.
  enum class Input : std::uint8_t { rescaled, raw };

  VeloVI(Input input, float min_r2, TrainingOptions options)
      : input_(input), min_r2_(min_r2), options_(std::move(options)) {}

  [[nodiscard]] BlockFit fit_sample(const FitInput& input) const override;
  [[nodiscard]] bool compares_roots() const override { return false; }
  [[nodiscard]] std::vector<float> shared_time(const Velocities& velocities, const Graph& smoothing,
                                               const std::vector<Index>& root_region) const override;

 private:
  Input input_;
  float min_r2_;
  TrainingOptions options_;
};

}  // namespace velosplit
