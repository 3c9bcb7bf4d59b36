#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/simd.hpp"
#include "counts/shelf.hpp"
#include "counts/tile.hpp"
#include "stats/random.hpp"

namespace velosplit {

/// Sums over a layer's entries, so they depend on neither the order nor the format that the counts came in.
struct LayerDigest {
  std::uint64_t molecules = 0;
  std::uint64_t entries = 0;
  std::uint64_t checksum = 0;

  void add(Index cell, Index gene, std::uint32_t count) {
    molecules += count;
    ++entries;
    checksum += scramble(scramble(((std::uint64_t{gene} << 32U) | cell) + 1) + count);
  }
  bool operator==(const LayerDigest&) const = default;
};

struct CountsHeader {
  Index cells = 0;
  Index genes = 0;
  PerLayer<LayerDigest> digest;

  [[nodiscard]] Index bands() const { return divide_up(cells, band_cells); }
  [[nodiscard]] Index blocks() const { return divide_up(genes, block_genes); }
  [[nodiscard]] Index tiles() const { return 2 * blocks() * bands(); }
  [[nodiscard]] Index tile(Layer layer, Index block, Index band) const {
    return (static_cast<Index>(layer) * blocks() + block) * bands() + band;
  }
  /// 16 hexadecimal digits that identify the counts.
  [[nodiscard]] std::string checksum() const;
};

/// Both layers as compressed tiles: what a worker holds, and byte for byte what a .velosplit file stores.
class PackedCounts {
 public:
  static Shelved assemble(const CountsHeader& header, std::vector<Shelved> tiles, const std::string& annotations);
  /// Refuses a file whose version, length or hash is wrong.
  static void require_whole(const Shelf& file);

  /// Takes the hash on trust, since every worker opens the same file.
  explicit PackedCounts(Shelved file);

  [[nodiscard]] const CountsHeader& header() const { return header_; }
  /// Names, groups and embeddings, in a form that the core does not read.
  [[nodiscard]] std::string annotations() const;
  /// Any order is valid; ascending order unpacks each tile once.
  [[nodiscard]] GeneCounts read(Layer layer, std::span<const Index> genes) const;

 private:
  [[nodiscard]] Bytes frame(Index number) const;
  [[nodiscard]] std::shared_ptr<const Tile> tile(Layer layer, Index block, Index band) const;

  Shelved file_;
  CountsHeader header_;
  std::vector<std::size_t> frame_start_;
  /// Small counts are read hundreds of times, so their tiles stay unpacked. Empty for large ones.
  mutable std::vector<std::shared_ptr<const Tile>> unpacked_;
};

}  // namespace velosplit
