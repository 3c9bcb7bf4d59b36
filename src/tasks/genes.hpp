// Bootstraps, and the closer study of one gene.
#pragma once

#include "intervals/bootstrap.hpp"
#include "intervals/sensitivity.hpp"
#include "likelihood/curvature.hpp"
#include "tasks/fit.hpp"
#include "velocity/dynamical/gene_dynamics.hpp"

namespace velosplit::tasks {

inline Refits refit_on_graph(const PackedCounts& counts, const Prepared& cells, const MethodOptions& method,
                             const BootstrapJob& job, Index first, Index end) {
  return velosplit::refit_on_graph(cells.block(counts, job.genes), cells.graph(), *make_gene_method(method), job, first,
                                   end);
}

inline Refits refit_on_own_graphs(const PackedCounts& counts, const Selection& cells, const Preprocessed& whole,
                                  const MethodOptions& method, const BootstrapJob& job, Index first,
                                  const std::vector<std::optional<Preprocessed>>& own) {
  return velosplit::refit_on_own_graphs(counts, cells, whole, *make_gene_method(method), job, first, own);
}

inline std::vector<GeneIntervals> bootstrap_intervals(const PackedCounts& counts, const Prepared& cells,
                                                      const BootstrapJob& job, const std::vector<Refits>& shares,
                                                      bool with_cells) {
  return velosplit::bootstrap_intervals(cells.block(counts, job.genes), cells.graph(), job, shares, with_cells);
}

inline std::vector<float> slopes_on(const PackedCounts& counts, const Prepared& cells, Index gene, bool used,
                                    const MethodOptions& method, const std::vector<std::vector<Index>>& subsets) {
  const GeneBlock block = cells.block(counts, {gene});
  const Graph graph = cells.graph();
  std::vector<float> slopes(subsets.size());
  std::ranges::transform(subsets, slopes.begin(), [&](const std::vector<Index>& subset) {
    return slope_on(block, {static_cast<std::uint8_t>(used)}, graph, *make_gene_method(method), subset);
  });
  return slopes;
}

inline std::vector<Index> leverage_candidates(const PackedCounts& counts, const Prepared& cells, Index gene,
                                              float gamma) {
  return velosplit::leverage_candidates(cells.block(counts, {gene}), cells.graph(), gamma);
}

inline PerLayer<std::vector<float>> only_gene(const PerLayer<Panels>& panels) {
  return {gene_major(panels.spliced, sequence(0, 1)), gene_major(panels.unspliced, sequence(0, 1))};
}

inline std::optional<GeneDynamics> dynamics_of(const PackedCounts& counts, const Prepared& cells, Index gene) {
  const Draw draw(cells.graph());
  const auto [ms, mu] = only_gene(smoothed(cells.block(counts, {gene}), draw));
  const Smoothing smoothing(draw.smooth.weights());
  const std::optional<PhasePlane> plane = PhasePlane::of(mu, ms, smoothing);
  const std::optional<Recovery> recovery = plane ? checked_recovery(*plane) : std::nullopt;
  return plane && recovery ? std::optional(gene_dynamics(*plane, *recovery)) : std::nullopt;
}

inline Curvature curvature_of(const PackedCounts& counts, const Prepared& cells, Index gene, double alpha,
                              double gamma) {
  const Sample sample(counts, cells.selection);
  PerLayer<Panels> raw;
  PerLayer<std::vector<float>> exposure;
  for (const Layer layer : layers) {
    raw[layer] = to_panels(sample.read(layer, {&gene, 1}));
    for (const float factor : normalising_factors(cells.preprocessed.depth[layer]))
      exposure[layer].push_back(1 / factor);
  }
  return likelihood_curvature(only_gene(raw), exposure, alpha, gamma);
}

inline CurvatureIntervals curvature_intervals(const PackedCounts& counts, const Prepared& cells, Index gene,
                                              const Curvature& curvature, const std::vector<Index>& at) {
  return velosplit::curvature_intervals(curvature, only_gene(cells.block(counts, {gene}).expression),
                                        Smoother(cells.graph()).weights(), at);
}

}  // namespace velosplit::tasks
