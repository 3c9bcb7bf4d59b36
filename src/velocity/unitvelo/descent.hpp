#pragma once

#include "velocity/method.hpp"
#include "velocity/unitvelo/bump.hpp"

namespace velosplit::unitvelo {

/// Four genes and every cell's time on each. Spare lanes repeat a gene.
struct FourGenes {
  Index count = 0;
  Values values{};
  Float4 spliced_spread{};
  std::vector<Observation> cells;
};

/// Alternates gradient steps on the curves with new times for the cells. Returns the loss curve.
std::vector<float> descend(std::vector<FourGenes>& genes, const TrainingOptions& options, const LossWatcher& watch);

}  // namespace velosplit::unitvelo
