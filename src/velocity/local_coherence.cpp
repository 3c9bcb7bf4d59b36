#include "velocity/local_coherence.hpp"

#include "preprocess/graph.hpp"

#include "stats/summary.hpp"

namespace velosplit {

std::vector<float> local_coherence(CellVectors velocity, const Neighbours& neighbours) {
  const std::vector<bool> moving = velocity.standardise();
  std::vector<float> coherence(velocity.cells());
  std::vector<float> correlations;
  for (const Index cell : patchwise_order(neighbours)) {
    correlations.clear();
    neighbours.each(cell, [&](Index other, float) {
      if (!moving[cell] || !moving[other]) return;
      const auto a = velocity[cell];
      const auto b = velocity[other];
      correlations.push_back(total(sum_of(static_cast<Index>(a.size()), [&](Index at) { return a[at] * b[at]; })));
    });
    coherence[cell] = mean(correlations);
  }
  return coherence;
}

}  // namespace velosplit
