#include "velocity/fit.hpp"

#include <cmath>

namespace velosplit {

KeptFit kept_fit(const GeneBlock& block, const Neighbours& neighbours, const Method& method) {
  const BlockFit fit = method.fit(block, Draw(neighbourhoods(neighbours)), nullptr);
  const std::vector<Index> used = used_genes(fit);
  return {{fit.gamma, fit.r2, fit.used}, gene_major(fit.moments.spliced, used), gene_major(fit.velocity, used)};
}

FitLayers fit_layers(const GeneBlock& block, const Neighbours& neighbours, const Method& method) {
  const BlockFit fit = method.fit(block, Draw(neighbourhoods(neighbours)), nullptr);
  const std::vector<Index> all = sequence(0, block.genes);
  FitLayers result{.slopes = {fit.gamma, fit.r2, fit.used}, .velocity = gene_major(fit.velocity, all)};
  for (const Layer layer : layers) {
    result.normalised[layer] = gene_major(block.expression[layer], all);
    result.moments[layer] = gene_major(fit.moments[layer], all);
  }
  for (const float value : result.normalised.spliced) result.logged.push_back(std::log1p(value));
  return result;
}

}  // namespace velosplit
