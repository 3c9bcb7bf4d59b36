// From counts to a velocity field.
#pragma once

#include "stats/matrix.hpp"
#include "velocity/field.hpp"
#include "velocity/fit.hpp"
#include "velocity/root.hpp"

namespace velosplit::tasks {

/// Cells that were preprocessed together.
struct Prepared {
  Selection selection;
  Preprocessed preprocessed;

  [[nodiscard]] GeneBlock block(const PackedCounts& counts, const std::vector<Index>& genes) const {
    return normalised_block(Sample(counts, selection), genes, preprocessed.depth);
  }
  [[nodiscard]] Graph graph() const { return neighbourhoods(preprocessed.neighbours); }
};

/// Velocities, with the graph and the method's conventions that turn them into steps between cells.
struct Directed {
  Velocities velocities;
  Neighbours neighbours;
  MethodOptions method;

  [[nodiscard]] Graph graph() const { return velocity_graph_of(velocities, neighbours, *make_method(method)); }
};

inline PerLayer<GeneCounts> selected_counts(const PackedCounts& counts, const Selection& selection,
                                            const std::vector<Index>& genes) {
  return Sample(counts, selection).read(genes);
}

inline Preprocessed preprocess(const PackedCounts& counts, const Selection& selection,
                               const PreprocessOptions& options) {
  return velosplit::preprocess(Sample(counts, selection), options);
}

inline Preprocessed held_for_half(const PackedCounts& counts, const Selection& half, const Preprocessed& whole,
                                  Index neighbours) {
  Selection unsplit = half;
  unsplit.half.reset();
  return velosplit::held_for_half(Sample(counts, unsplit), whole, Sample(counts, half), neighbours);
}

inline std::vector<KeptFit> kept_fits(const PackedCounts& counts, const Prepared& cells, const GeneBlocks& blocks,
                                      const MethodOptions& method, bool with_velocities) {
  return velosplit::kept_fits(Sample(counts, cells.selection), cells.preprocessed, blocks, *make_gene_method(method),
                              with_velocities);
}

inline BlockLayers block_layers(const PackedCounts& counts, const Prepared& cells, const std::vector<Index>& genes,
                                const std::vector<float>& gamma) {
  return velosplit::block_layers(cells.block(counts, genes), cells.preprocessed.neighbours, gamma);
}

inline Field field(const Directed& fit, const Points& map, bool with_root) {
  return velocity_field(fit.velocities, fit.neighbours, map, *make_method(fit.method), with_root);
}

inline std::vector<Index> inferred_root(const Directed& fit) { return inferred_root_region(fit.graph()); }

inline std::vector<Index> marker_region(const PackedCounts& counts, const Prepared& cells, Index gene) {
  return velosplit::marker_region(Sample(counts, cells.selection), cells.preprocessed, gene);
}

inline std::vector<float> shared_time(const Directed& fit, const std::vector<Index>& root_region) {
  return make_method(fit.method)
      ->shared_time(fit.velocities, Smoother(neighbourhoods(fit.neighbours)).weights(), root_region);
}

/// Multiplies matrices, for the caller to time, and returns the number of operations.
inline double timed_product(Index repeats) {
  Matrix sum(256, 256);
  const Matrix left(256, 2000);
  const Matrix right(2000, 256);
  for (Index repeat = 0; repeat < repeats; ++repeat) add_product(sum, left, right);
  return 2.0 * repeats * left.rows() * left.columns() * right.columns();
}

}  // namespace velosplit::tasks
