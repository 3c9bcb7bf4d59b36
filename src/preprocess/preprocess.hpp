#pragma once

#include <optional>

#include "counts/sample.hpp"
#include "preprocess/batches.hpp"

namespace velosplit {

struct PreprocessOptions {
  /// A gene needs this many molecules in the cells that hold it in both layers.
  Index min_shared_counts = 0;
  Index top_genes = 0;
  /// Ascending. If present, these genes take the place of the most variable ones; the filter still applies.
  std::optional<std::vector<Index>> listed_genes;
  Index components = 0;
  /// Counts the cell itself.
  Index neighbours = 0;
  /// Treats the listed genes as the only ones, so that depths come from them alone.
  bool only_listed = false;
  /// These two cover every cell of the file, or are empty. The first balances the neighbours, and the second takes
  /// the place of the principal components.
  std::vector<Index> batch;
  Points reduction;
};

/// Everything that a sample's genes share: what a block of them needs in order to be fitted on its own.
struct Preprocessed {
  Index filtered_genes = 0;            ///< How many passed the filter.
  std::vector<Index> genes;            ///< The ones chosen from those, ascending.
  PerLayer<std::vector<float>> depth;  ///< Each cell's total over all genes.
  Points scores;                       ///< Fewer components than asked for if the data has no more.
  Neighbours neighbours;
  Batches batches;
};

/// Gene filter, normalisation, variable genes, PCA and neighbours, from nothing but the sample's own counts.
Preprocessed preprocess(const Sample& sample, const PreprocessOptions& options);

/// The same genes and principal scores for some of the cells, which ascend. Only their neighbours are found again.
Preprocessed held_for_cells(const Preprocessed& whole, const std::vector<Index>& cells, Index neighbours);

/// A half of the counts, scaled to the whole counts' depth and projected onto their genes and principal axes.
Preprocessed held_for_half(const Sample& counts, const Preprocessed& whole, const Sample& half, Index neighbours);

/// What scales each cell to the median depth.
std::vector<float> normalising_factors(const std::vector<float>& depth);

}  // namespace velosplit
