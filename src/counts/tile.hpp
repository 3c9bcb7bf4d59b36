#pragma once

#include <span>

#include "counts/counts.hpp"

namespace velosplit {

/// The counts of one block of genes in one band of cells. docs/formats.md gives the layout.
class Tile {
 public:
  /// Packs the lists from `first_list` up to `end_list`, for the band that starts at `first_cell`.
  static Bytes pack(const GeneCounts& counts, Index first_list, Index end_list, Index first_cell);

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
