#pragma once

#include "counts/packed_counts.hpp"

namespace velosplit {

/// Packs counts as they stream in, a stripe at a time, from a file in either orientation.
/// Entries may be unsorted, repeated or zero; a value that is not a count is refused.
class Packer {
 public:
  Packer(Index cells, Index genes);

  /// One list of genes for each cell of the band that starts at `first_cell`.
  void add_cells(Layer layer, Index first_cell, const Sparse<double>& band);
  /// One list of cells for each gene of the block that starts at `first_gene`.
  void add_genes(Layer layer, Index first_gene, const Sparse<double>& block);

  [[nodiscard]] Bytes finish(const std::string& annotations) const;

 private:
  void pack(Layer layer, const GeneCounts& stripe, Index first_gene, Index first_band, Index end_band);

  CountsHeader header_;
  std::vector<Bytes> tiles_;
};

}  // namespace velosplit
