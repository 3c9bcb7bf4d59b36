#include "velocity/fit.hpp"

#include <cmath>

#include "stats/summary.hpp"

namespace velosplit {
namespace {

KeptFit kept_of(const BlockFit& fit, std::span<const Index> genes, bool with_velocities) {
  KeptFit kept{fit.slopes, {}, used_velocities(fit, genes, with_velocities ? genes : genes.first(0)), fit.training};
  for (const Panel& velocity : residuals(fit.moments, fit.slopes.gamma)) {
    const auto cells = static_cast<Index>(velocity.size());
    const Lanes squares =
        sum_of(cells, [&](Index cell) { return velocity[cell] * velocity[cell]; }) / static_cast<float>(cells);
    for (Index lane = 0; lane < lane_count; ++lane) kept.speed.push_back(std::sqrt(squares[lane]));
  }
  kept.speed.resize(genes.size());
  return kept;
}

}  // namespace

KeptFit kept_fit(const FitInput& input, const Method& method) {
  return kept_of(method.fit_sample(input), input.genes, true);
}

std::vector<KeptFit> kept_fits(const Sample& sample, const Preprocessed& preprocessed, const GeneBlocks& blocks,
                               const GeneMethod& method, bool with_velocities) {
  const Draw all(neighbourhoods(preprocessed.neighbours));
  std::vector<KeptFit> fits(blocks.size());
  std::ranges::transform(blocks, fits.begin(), [&](const std::vector<Index>& genes) {
    return kept_of(method.fit(normalised_block(sample, genes, preprocessed.depth), all, nullptr), genes,
                   with_velocities);
  });
  return fits;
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
  result.logged = result.normalised.spliced;
  for (float& value : result.logged) value = value > 0 ? std::log1p(value) : 0;
  return result;
}

}  // namespace velosplit
