#include "counts/packer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/input_error.hpp"
#include "counts/tile.hpp"

namespace velosplit {
namespace {

[[noreturn]] void refuse(Layer layer, double value, Index cell, Index gene) {
  const std::string found = "The " + name_of(layer) + " layer holds " + std::to_string(value) + " (cell " +
                            std::to_string(cell + 1) + ", gene " + std::to_string(gene + 1) + ")";
  if (std::isfinite(value) && value > largest_count) {
    throw InputError(found + ", above the largest count that velosplit takes, " + std::to_string(largest_count) + ".");
  }
  throw InputError(found + ", which is not a count: the values look normalised or transformed. " +
                   "Splitting needs raw integer counts. Use the file as it was before normalisation.");
}

GeneCounts as_counts(Layer layer, const Sparse<double>& stripe, Index width, Index first, bool lists_are_cells) {
  if (stripe.start.empty() || stripe.start.front() != 0 || !std::ranges::is_sorted(stripe.start) ||
      stripe.start.back() != stripe.index.size() || stripe.index.size() != stripe.value.size() ||
      std::ranges::any_of(stripe.index, [&](Index at) { return at >= width; })) {
    throw InputError("The " + name_of(layer) + " layer is damaged: its sparse indices do not fit its shape.");
  }
  GeneCounts counts{width, stripe.start, stripe.index, std::vector<std::uint32_t>(stripe.value.size())};
  std::uint32_t* next = counts.value.data();
  for (Index list = 0; list < stripe.lists(); ++list) {
    stripe.each(list, [&](Index at, double value) {
      if (value < 0 || value > largest_count || value != std::floor(value)) {
        refuse(layer, value, lists_are_cells ? first + list : at, lists_are_cells ? at : first + list);
      }
      *next++ = static_cast<std::uint32_t>(value);
    });
  }
  return counts;
}

/// Sorts each gene's cells, adds up repeats and drops zeros.
GeneCounts canonical(Layer layer, const GeneCounts& counts, Index first_gene, Index first_cell) {
  GeneCounts result;
  result.index.reserve(counts.index.size());
  result.value.reserve(counts.index.size());
  std::vector<std::pair<Index, std::uint32_t>> entries;
  for (Index gene = 0; gene < counts.lists(); ++gene) {
    entries.clear();
    counts.each(gene, [&](Index cell, std::uint32_t count) {
      if (count > 0) entries.emplace_back(first_cell + cell, count);
    });
    if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
    for (const auto& [cell, count] : entries) {
      if (result.index.size() == result.start.back() || result.index.back() != cell) {
        result.push(cell, count);
        continue;
      }
      result.value.back() += count;
      if (result.value.back() > largest_count) refuse(layer, result.value.back(), cell, first_gene + gene);
    }
    result.end_list();
  }
  return result;
}

void require_stripe(Index first, Index lists, Index step, Index total) {
  if (first % step != 0 || first >= total || lists != std::min(step, total - first)) {
    throw std::invalid_argument("A stripe must be one whole band or block.");
  }
}

}  // namespace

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

void Packer::add_cells(Layer layer, Index first_cell, const Sparse<double>& band) {
  require_stripe(first_cell, band.lists(), band_cells, header_.cells);
  const GeneCounts by_gene = transpose(as_counts(layer, band, header_.genes, first_cell, true));
  pack(layer, canonical(layer, by_gene, 0, first_cell), 0, first_cell / band_cells, first_cell / band_cells + 1);
}

void Packer::add_genes(Layer layer, Index first_gene, const Sparse<double>& block) {
  require_stripe(first_gene, block.lists(), block_genes, header_.genes);
  const GeneCounts by_gene = as_counts(layer, block, header_.cells, first_gene, false);
  pack(layer, canonical(layer, by_gene, first_gene, 0), first_gene, 0, header_.bands());
}

void Packer::pack(Layer layer, const GeneCounts& stripe, Index first_gene, Index first_band, Index end_band) {
  for (Index list = 0; list < stripe.lists(); ++list) {
    stripe.each(list,
                [&](Index cell, std::uint32_t count) { header_.digest[layer].add(cell, first_gene + list, count); });
  }
  for (Index list = 0; list < stripe.lists(); list += block_genes) {
    for (Index band = first_band; band < end_band; ++band) {
      tiles_[header_.tile(layer, (first_gene + list) / block_genes, band)] =
          Tile::pack(stripe, list, std::min(stripe.lists(), list + block_genes), band * band_cells);
    }
  }
}

Bytes Packer::finish(const std::string& annotations) const {
  if (std::ranges::any_of(tiles_, &Bytes::empty)) throw std::logic_error("A stripe was never added.");
  return PackedCounts::assemble(header_, tiles_, annotations);
}

}  // namespace velosplit
