#pragma once

#include <string>

#include "intervals/delta.hpp"
#include "likelihood/count_likelihood.hpp"
#include "preprocess/graph.hpp"

namespace velosplit {

/// The maximum of a gene's count likelihood, and the uncertainty that its curvature implies. The splicing rate is 1.
struct Curvature {
  double alpha = 0;
  double gamma = 0;
  double log_likelihood = 0;
  /// Reasons not to trust a local approximation: unconverged, boundary, flat or correlated. With any, what follows is
  /// empty.
  std::vector<std::string> flags;
  Vectors covariance;            ///< Of alpha and gamma, from the observed information.
  std::vector<float> influence;  ///< Each cell's first-order part of the error in gamma.
};

/// Starts from another fit's alpha and gamma.
Curvature likelihood_curvature(const PerLayer<std::vector<float>>& counts, const PerLayer<std::vector<float>>& exposure,
                               double alpha, double gamma);

struct CurvatureIntervals {
  NormalInterval gamma;
  NormalInterval fixed_state;
  NormalInterval with_state;
};

/// For the mean smoothed state of some cells. `normalised` holds each cell's unsmoothed values.
CurvatureIntervals curvature_intervals(const Curvature& curvature, const PerLayer<std::vector<float>>& normalised,
                                       const Graph& smoothing, const std::vector<Index>& cells);

}  // namespace velosplit
