#include "counts/packer.hpp"

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"
#include "counts/tile.hpp"

namespace velosplit {

void refuse_count(const std::string& layer, Index cell, Index gene, double value) {
  const std::string found = "The " + layer + " layer holds " + std::to_string(value) + " (cell " +
                            std::to_string(cell + 1) + ", gene " + std::to_string(gene + 1) + ")";
  if (std::isfinite(value) && value > largest_count)
    throw InputError(found + ", above the largest count that velosplit takes, " + std::to_string(largest_count) + ".");
  throw InputError(found + ", which is not a count: the values are scaled or damaged. Use the raw counts.");
}

Packer::Packer(Index cells, Index genes) : header_{cells, genes, {}} {
  const std::string shape =
      "The counts have " + std::to_string(cells) + " cells and " + std::to_string(genes) + " genes";
  if (cells == 0 || genes == 0) throw InputError(shape + ", so there is nothing to read.");
  if (cells > most_cells || genes > most_genes) {
    throw InputError(shape + "; the limits are " + std::to_string(most_cells) + " and " + std::to_string(most_genes) +
                     ". Remove empty barcodes, or subsample.");
  }
  tiles_.resize(header_.tiles());
}

VELOSPLIT_KERNEL void Packer::add_tile(Layer layer, Index block, Index band, const GeneCounts& counts) {
  LayerDigest digest = header_.digest[layer];
  for (Index list = 0, gene = block * block_genes; list < counts.lists(); ++list, ++gene) {
    for (auto [at, end] = band_range(counts, list, band); at < end; ++at) {
      if (counts.value[at] > largest_count) refuse_count(name_of(layer), counts.index[at], gene, counts.value[at]);
      digest.add(counts.index[at], gene, counts.value[at]);
    }
  }
  header_.digest[layer] = digest;
  tiles_.at(header_.tile(layer, block, band)) = shelved(Tile::pack(counts, band));
}

void Packer::add_genes(Layer layer, Index first_gene, const GeneCounts& counts) {
  for (Index band = 0; band < header_.bands(); ++band) add_tile(layer, first_gene / block_genes, band, counts);
}

Shelved Packer::finish(const std::string& annotations) const {
  if (std::ranges::count(tiles_, nullptr) > 0) throw std::logic_error("A tile was never added.");
  return PackedCounts::assemble(header_, tiles_, annotations);
}

}  // namespace velosplit
