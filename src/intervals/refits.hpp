#pragma once

#include "intervals/resampling.hpp"
#include "velocity/method.hpp"

namespace velosplit {

/// A block of genes to bootstrap, with its fit on all cells.
struct BootstrapJob {
  std::vector<Index> genes;
  std::vector<float> gamma;
  GeneFlags used;
  Resampling resampling;
  /// The velocity is followed in every refit for each group's mean, and then for each of the watched cells.
  std::vector<Index> group;
  Index groups = 0;
  std::vector<Index> watched_cells;

  [[nodiscard]] Index places() const { return groups + static_cast<Index>(watched_cells.size()); }
};

/// Sums over refits of each cell's change in velocity, laid out as panels.
struct CellTally {
  std::vector<float> count;
  std::vector<float> sum;
  std::vector<float> squares;
  /// Kept only if the interval is a range.
  std::vector<float> lowest;
  std::vector<float> highest;
};

/// One task's share of a bootstrap. Velocity here is Mu - gamma Ms, whatever the method.
struct Refits {
  std::vector<Slopes> slopes;  ///< For each resample. A gene's gamma is missing where its refit failed.
  /// For each resample: each gene's velocity at each place, gene after gene.
  std::vector<std::vector<float>> velocity;
  CellTally tally;
};

/// Draws cells with replacement, smooths again on the fixed graph, and refits. Resampling the smoothed values instead
/// would treat them as independent, and its intervals would be far too narrow.
Refits refit_on_graph(const GeneBlock& block, const Graph& neighbourhoods, const GeneMethod& method,
                      const BootstrapJob& job, Index first, Index end);

/// A resample's own preprocessing, of its distinct cells; none if that failed. `cells` are positions in the file.
std::optional<Preprocessed> preprocess_resample(const PackedCounts& counts, const Selection& cells,
                                                PreprocessOptions options, const Resampling& resampling,
                                                Index resample);

/// The same as on the fixed graph, but with the resamples from `first` on normalised and smoothed as each one's own
/// preprocessing says. A cell then has a velocity only in the resamples that drew it.
Refits refit_on_own_graphs(const PackedCounts& counts, const Selection& cells, const Preprocessed& whole,
                           const GeneMethod& method, const BootstrapJob& job, Index first,
                           const std::vector<std::optional<Preprocessed>>& preprocessed);

/// Each gene's velocity at each of the job's places. Cells count as often as they were drawn.
std::vector<float> velocity_at_places(const Panels& velocity, const BootstrapJob& job, std::span<const float> times);

}  // namespace velosplit
