#pragma once

namespace velosplit {

struct Abundance {
  double unspliced = 0;
  double spliced = 0;
};

/// du/dt = alpha - beta u and ds/dt = beta u - gamma s.
struct Kinetics {
  double beta = 1;
  double gamma = 1;

  [[nodiscard]] Abundance steady_state(double alpha) const { return {alpha / beta, alpha / gamma}; }
  /// Where transcription has long been growing exponentially at this rate, and has now reached alpha.
  [[nodiscard]] Abundance growing_state(double alpha, double rate) const {
    const double unspliced = alpha / (beta + rate);
    return {unspliced, beta * unspliced / (gamma + rate)};
  }
  [[nodiscard]] Abundance advance(Abundance start, double alpha, double time) const;
  [[nodiscard]] double velocity(Abundance state) const { return beta * state.unspliced - gamma * state.spliced; }
};

}  // namespace velosplit
