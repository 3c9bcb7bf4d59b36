#pragma once

#include <span>
#include <utility>

#include "counts/counts.hpp"

namespace velosplit {

/// Where the entries of one list that lie in one band start and end.
std::pair<Index, Index> band_range(const GeneCounts& counts, Index list, Index band);

/// The counts of one block of genes in one band of cells. docs/formats.md gives the layout.
class Tile {
 public:
  /// Packs one band of a block's lists.
  static Bytes pack(const GeneCounts& counts, Index band);

  Tile(std::span<const std::uint8_t> frame, Index genes, Index first_cell, Index end_cell);

  [[nodiscard]] Index entries(Index gene) const { return start_[gene + 1] - start_[gene]; }

  /// Writes the entries of the tile's gene number `gene`.
  void read(Index gene, Index* cells, std::uint32_t* counts) const;

 private:
  Bytes raw_;
  std::vector<Index> start_{0};
  Index first_cell_;
  Index end_cell_;
};

}  // namespace velosplit
