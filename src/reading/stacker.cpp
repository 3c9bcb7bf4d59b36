#include "reading/stacker.hpp"

#include "stats/random.hpp"

namespace velosplit {
namespace {

/// One list for each barcode of the band.
VELOSPLIT_KERNEL Sparse<float> by_barcode(const std::vector<StagedEntry>& entries) {
  Sparse<float> lists{0, std::vector<Index>(band_cells + 1), std::vector<Index>(entries.size()),
                      std::vector<float>(entries.size())};
  for (const StagedEntry& entry : entries) ++lists.start[entry.cell % band_cells + 1];
  std::partial_sum(lists.start.begin(), lists.start.end(), lists.start.begin());
  std::vector<Index> next = lists.start;
  for (const StagedEntry& entry : entries) {
    const Index slot = next[entry.cell % band_cells]++;
    lists.index[slot] = entry.gene;
    lists.value[slot] = entry.value;
  }
  return lists;
}

/// Adds up a barcode's repeated genes before it rounds them. `sums` is all zeros before and after.
VELOSPLIT_KERNEL void append_rounded(const Sparse<float>& lists, Index list, const std::vector<Index>& gene_of,
                                     const Random& draws, std::vector<double>& sums, Sparse<double>& band) {
  lists.each(list, [&](Index gene, float value) { sums.at(gene) += value; });
  lists.each(list, [&](Index gene, float) {
    const double sum = sums[gene];
    sums[gene] = 0;
    if (sum == 0 || gene_of[gene] == nowhere) return;
    const double whole = std::floor(sum);
    band.push(gene_of[gene], whole < sum && draws.at(gene).uniform() < sum - whole ? whole + 1 : whole);
  });
  band.end_list();
}

}  // namespace

Stacker::Stacker(Index cells, Index genes) : packer_(cells, genes), cells_(cells) {
  for (const Layer layer : layers) band_[layer].width = genes;
}

void Stacker::add(Staging& staging, const StackedSample& sample, const std::vector<Index>& cells) {
  const Index band = cells.at(0) / band_cells;
  sums_.resize(sample.gene_of.size());
  for (const Layer layer : layers) {
    const Role role = layer == Layer::spliced ? Role::spliced : Role::unspliced;
    std::vector<StagedEntry> entries = staging.take(role, band);
    if (sample.ambiguous_to == role)
      std::ranges::copy(staging.take(Role::ambiguous, band), std::back_inserter(entries));
    add_layer(layer, by_barcode(entries), sample, cells);
  }
}

void Stacker::add_layer(Layer layer, const Sparse<float>& by_cell, const StackedSample& sample,
                        const std::vector<Index>& cells) {
  const Random draws = Random(0, Purpose::rounding).at(sample.number).at(static_cast<Index>(layer));
  Sparse<double>& band = band_[layer];
  for (const Index cell : cells) {
    append_rounded(by_cell, cell % band_cells, sample.gene_of, draws.at(cell), sums_, band);
    if (band.lists() < std::min(band_cells, cells_ - packed_cells_[layer])) continue;
    packer_.add_cells(layer, packed_cells_[layer], band);
    packed_cells_[layer] += band.lists();
    band = {.width = band.width};
  }
}

}  // namespace velosplit
