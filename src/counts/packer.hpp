#pragma once

#include "counts/packed_counts.hpp"

namespace velosplit {

/// Packs counts a tile at a time, in any order.
class Packer {
 public:
  Packer(Index cells, Index genes);

  /// One list for each gene of the block. Only its cells in the band are taken.
  void add_tile(Layer layer, Index block, Index band, const GeneCounts& counts);
  /// All tiles of the block that starts at `first_gene`.
  void add_genes(Layer layer, Index first_gene, const GeneCounts& counts);

  [[nodiscard]] const CountsHeader& header() const { return header_; }
  [[nodiscard]] Shelved finish(const std::string& annotations) const;

 private:
  CountsHeader header_;
  std::vector<Shelved> tiles_;
};

/// For a value that is not a count that velosplit takes. Cells and genes are numbered from 0.
[[noreturn]] void refuse_count(const std::string& layer, Index cell, Index gene, double value);

}  // namespace velosplit
