#include "velocity/fit.hpp"

#include <cmath>

#include "stats/summary.hpp"

namespace velosplit {

KeptFit kept_fit(const FitInput& input, const Method& method, bool with_velocities) {
  const BlockFit fit = method.fit_sample(input);
  KeptFit kept{fit.slopes,
               {},
               used_velocities(fit, input.genes, with_velocities ? input.genes : input.genes.first(0)),
               fit.training};
  for (const Panel& velocity : residuals(fit.moments, fit.slopes.gamma)) {
    const auto cells = static_cast<Index>(velocity.size());
    const Lanes squares =
        sum_of(cells, [&](Index cell) { return velocity[cell] * velocity[cell]; }) / static_cast<float>(cells);
    for (Index lane = 0; lane < lane_count; ++lane) kept.speed.push_back(std::sqrt(squares[lane]));
  }
  kept.speed.resize(input.genes.size());
  return kept;
}

Velocities used_velocities(const BlockFit& fit, std::span<const Index> genes, std::span<const Index> keep) {
  std::vector<Index> used = flagged(fit.slopes.used);
  std::erase_if(used, [&](Index at) { return !std::ranges::binary_search(keep, genes[at]); });
  Velocities result{.values = gene_major(fit.velocity, used), .ms = gene_major(fit.moments.spliced, used)};
  for (const Index at : used) result.genes.push_back(genes[at]);
  if (!fit.time.empty()) result.time = gene_major(fit.time, used);
  for (const auto& [name, values] : fit.slopes.parameters) result.parameters[name] = picked(values, used);
  return result;
}

Velocities with_genes(const Velocities& velocities, const std::vector<Index>& keep) {
  std::vector<Index> rows = sequence(0, static_cast<Index>(velocities.genes.size()));
  std::erase_if(rows, [&](Index row) { return !std::ranges::binary_search(keep, velocities.genes[row]); });
  const auto cells = static_cast<Index>(velocities.values.size() / std::max<std::size_t>(1, velocities.genes.size()));
  Velocities result{.values = picked_rows(velocities.values, cells, rows),
                    .ms = picked_rows(velocities.ms, cells, rows)};
  for (const Index row : rows) result.genes.push_back(velocities.genes[row]);
  if (!velocities.time.empty()) result.time = picked_rows(velocities.time, cells, rows);
  for (const auto& [name, values] : velocities.parameters) result.parameters[name] = picked(values, rows);
  return result;
}

BlockLayers block_layers(const GeneBlock& block, const Neighbours& neighbours, const std::vector<float>& gamma) {
  const PerLayer<Panels> moments = smoothed(block, Draw(neighbourhoods(neighbours)));
  const std::vector<Index> all = sequence(0, block.genes);
  BlockLayers result{.residual = gene_major(residuals(moments, gamma), all)};
  for (const Layer layer : layers) {
    result.normalised[layer] = gene_major(block.expression[layer], all);
    result.moments[layer] = gene_major(moments[layer], all);
  }
  for (const float value : result.normalised.spliced) result.logged.push_back(std::log1p(value));
  return result;
}

}  // namespace velosplit
