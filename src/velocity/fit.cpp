#include "velocity/fit.hpp"

#include <cmath>

namespace velosplit {
namespace {

Slopes slopes_of(const BlockFit& fit) {
  Slopes slopes{fit.gamma, fit.r2, {}, fit.used};
  for (const Panel& velocity : fit.velocity) {
    const auto cells = static_cast<Index>(velocity.size());
    const Lanes squares = sum_of(cells, [&](Index cell) { return velocity[cell] * velocity[cell]; });
    for (Index lane = 0; lane < lane_count; ++lane)
      slopes.speed.push_back(std::sqrt(squares[lane] / static_cast<float>(cells)));
  }
  slopes.speed.resize(fit.gamma.size());
  return slopes;
}

}  // namespace

KeptFit kept_fit(const GeneBlock& block, const Neighbours& neighbours, const Method& method) {
  const BlockFit fit = method.fit(block, Draw(neighbourhoods(neighbours)), nullptr);
  const std::vector<Index> used = used_genes(fit);
  return {slopes_of(fit), gene_major(fit.moments.spliced, used), gene_major(fit.velocity, used)};
}

FitLayers fit_layers(const GeneBlock& block, const Neighbours& neighbours, const Method& method) {
  const BlockFit fit = method.fit(block, Draw(neighbourhoods(neighbours)), nullptr);
  const std::vector<Index> all = sequence(0, block.genes);
  FitLayers result{.slopes = slopes_of(fit), .velocity = gene_major(fit.velocity, all)};
  for (const Layer layer : layers) {
    result.normalised[layer] = gene_major(block.expression[layer], all);
    result.moments[layer] = gene_major(fit.moments[layer], all);
  }
  for (const float value : result.normalised.spliced) result.logged.push_back(std::log1p(value));
  return result;
}

}  // namespace velosplit
