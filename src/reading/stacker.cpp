#include "reading/stacker.hpp"

#include <bit>

#include "stats/random.hpp"

namespace velosplit {

Stacker::Stacker(Index cells, Index genes) : packer_(cells, genes) {
  for (const Layer layer : layers) heaps_[layer].resize(packer_.header().blocks());
}

void Stacker::add(Staging& staging, const StackedSample& sample, const std::vector<Index>& cells) {
  const CountsHeader& header = packer_.header();
  const auto [inverse, is_new] = genes_in_sample_.try_emplace(sample.number, header.genes);
  for (Index gene = 0; is_new && gene < sample.gene_of.size(); ++gene) {
    if (sample.gene_of[gene] != nowhere) inverse->second.at(sample.gene_of[gene]) = gene;
  }
  const auto first_open = static_cast<Index>(origins_.size() / band_cells);
  std::vector<Index> cell_of(band_cells, nowhere);
  for (const Index barcode : cells) {
    cell_of[barcode % band_cells] = static_cast<Index>(origins_.size());
    origins_.push_back({sample.number, barcode});
  }
  const Index end_full =
      origins_.size() == header.cells ? header.bands() : static_cast<Index>(origins_.size() / band_cells);

  staging.flush();
  for (const Layer layer : layers) {
    const auto take = [&](Role role) {
      const Index band = cells.at(0) / band_cells;
      staging.read(role, band, [&](auto entries) { sort_into_heaps(layer, entries, sample.gene_of, cell_of); });
      staging.forget(role, band);
    };
    const Role role = layer == Layer::spliced ? Role::spliced : Role::unspliced;
    take(role);
    if (sample.ambiguous_to == role) take(Role::ambiguous);
    for (Index band = first_open; band < end_full; ++band) {
      for (Index block = 0; block < header.blocks(); ++block) {
        Heap& heap = heaps_[layer][block][band % 2];
        packer_.add_tile(layer, block, band, summed(layer, block, band, heap));
        heap.clear();
      }
    }
  }
}

VELOSPLIT_KERNEL void Stacker::sort_into_heaps(Layer layer, std::span<const StagedEntry> entries,
                                               const std::vector<Index>& gene_of, const std::vector<Index>& cell_of) {
  std::array<Heap, 2>* heaps = heaps_[layer].data();
  for (const StagedEntry& entry : entries) {
    const Index cell = cell_of[entry.cell % band_cells];
    const Index gene = gene_of.at(entry.gene);
    if (cell == nowhere || gene == nowhere) continue;
    heaps[gene / block_genes][cell / band_cells % 2].push_back(
        {gene % block_genes * band_cells + cell % band_cells, entry.value});
  }
}

/// Orders the entries, and adds up a cell's repeats of a gene before it rounds them.
VELOSPLIT_KERNEL GeneCounts Stacker::summed(Layer layer, Index block, Index band, const Heap& heap) const {
  // A bit for each place. An entry's rank is the number of set bits before its own.
  constexpr Index words_per_gene = band_cells / 64;
  const Index genes = std::min(block_genes, packer_.header().genes - block * block_genes);
  std::vector<std::uint64_t> taken(std::size_t{genes} * words_per_gene);
  for (const Placed& entry : heap) taken[entry.place / 64] |= 1ULL << (entry.place % 64);
  std::vector<Index> before(taken.size() + 1);
  for (Index word = 0; word < taken.size(); ++word) before[word + 1] = before[word] + std::popcount(taken[word]);

  GeneCounts counts{
      packer_.header().cells, {0}, std::vector<Index>(before.back()), std::vector<std::uint32_t>(before.back())};
  std::vector<double> sums(before.back());
  for (const auto [place, value] : heap) {
    const Index rank = before[place / 64] + std::popcount(taken[place / 64] & ((1ULL << (place % 64)) - 1));
    sums[rank] += value;
    counts.index[rank] = band * band_cells + place % band_cells;
  }
  Index kept = 0;
  for (Index list = 0; list < genes; ++list) {
    for (Index at = before[list * words_per_gene], end = before[(list + 1) * words_per_gene]; at < end; ++at) {
      const Index cell = counts.index[kept] = counts.index[at];
      const auto whole = static_cast<std::int32_t>(std::min<double>(sums[at], largest_count));
      counts.value[kept] = whole == sums[at] ? whole : rounded(layer, cell, block * block_genes + list, sums[at]);
      kept += static_cast<Index>(counts.value[kept] > 0);
    }
    counts.start.push_back(kept);
  }
  counts.index.resize(kept);
  counts.value.resize(kept);
  return counts;
}

std::uint32_t Stacker::rounded(Layer layer, Index cell, Index gene, double sum) const {
  if (sum > largest_count) refuse_count(name_of(layer), cell, gene, sum);
  const auto [sample, barcode] = origins_[cell];
  const Random of_cell = Random(0, Purpose::rounding).at(sample).at(static_cast<Index>(layer)).at(barcode);
  const auto whole = static_cast<std::uint32_t>(sum);
  return of_cell.at(genes_in_sample_.at(sample)[gene]).uniform() < sum - whole ? whole + 1 : whole;
}

}  // namespace velosplit
