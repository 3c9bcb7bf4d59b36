#include "counts/sample.hpp"

#include <utility>

namespace velosplit {
namespace {

constexpr Index unselected = std::numeric_limits<Index>::max();

void subtract(std::vector<std::uint32_t>& counts, const std::vector<std::uint32_t>& parts) {
  for (std::size_t at = 0; at < counts.size(); ++at) counts[at] -= parts[at];
}

}  // namespace

Sample::Sample(const PackedCounts& counts, Selection selection)
    : counts_(&counts),
      half_(std::move(selection.half)),
      twin_(std::move(selection.twin)),
      thinned_(std::move(selection.thinned)),
      diluted_(std::move(selection.diluted)),
      excluded_genes_(std::move(selection.excluded_genes).value_or(std::vector<Index>())),
      cells_(counts.header().cells),
      position_(sequence(0, counts.header().cells)) {
  if (!selection.cells) return;
  std::ranges::fill(position_, unselected);
  cells_ = 0;
  for (const Index cell : *selection.cells) position_.at(cell) = cells_++;
}

std::vector<Index> Sample::origins() const {
  std::vector<Index> cells = sequence(0, static_cast<Index>(position_.size()));
  std::erase_if(cells, [&](Index cell) { return position_[cell] == unselected; });
  return cells;
}

template <bool Renumbered>
VELOSPLIT_KERNEL GeneCounts Sample::compact(GeneCounts counts) const {
  Index* cells = counts.index.data();
  std::uint32_t* values = counts.value.data();
  const Index* position = position_.data();
  Index kept = 0;
  for (Index list = 0, at = 0; list < counts.lists(); ++list) {
    for (const Index end = counts.start[list + 1]; at < end; ++at) {
      const Index cell = position[cells[at]];
      const std::uint32_t value = values[at];
      cells[kept] = Renumbered ? cell : cells[at];
      values[kept] = value;
      // No branch: whether a half's count is zero cannot be predicted.
      kept += static_cast<Index>(cell != unselected) & static_cast<Index>(value != 0);
    }
    counts.start[list + 1] = kept;
  }
  counts.index.resize(kept);
  counts.value.resize(kept);
  if (Renumbered) counts.width = cells_;
  return counts;
}

VELOSPLIT_KERNEL void Sample::dilute(GeneCounts& counts, Layer layer, std::span<const Index> genes,
                                     const Dilution& dilution) const {
  const Random streams = Random(dilution.seed, Purpose::dilution).at(dilution.replicate).at(static_cast<Index>(layer));
  for (Index list = 0; list < counts.lists(); ++list) {
    const Random stream = streams.at(genes[list]);
    for (Index at = counts.start[list]; at < counts.start[list + 1]; ++at) {
      const Index cell = counts.index[at];
      const float kept = dilution.kept[layer].at(position_[cell]);
      if (kept < 1) counts.value[at] = stream.at(cell).binomial(counts.value[at], kept);
    }
  }
}

GeneCounts Sample::molecules(Layer layer, std::span<const Index> genes) const {
  GeneCounts counts = counts_->read(layer, genes);
  bool has_zeros = false;
  for (Index list = 0; list < counts.lists(); ++list) {
    if (!excludes(genes[list])) continue;
    std::fill(counts.value.begin() + counts.start[list], counts.value.begin() + counts.start[list + 1], 0);
    has_zeros = true;
  }
  // With few cells selected, the others are not worth their draws.
  const bool has_few_cells = (thinned_ || twin_ || half_) && 2 * cells_ <= position_.size();
  if (has_zeros || has_few_cells || diluted_) counts = compact<false>(std::move(counts));
  if (diluted_) dilute(counts, layer, genes, *diluted_);
  if (!thinned_) return counts;
  Split split = thinned_->split;
  for (Index time = 0; time < thinned_->times; ++time, ++split.replicate)
    counts.value = first_parts(counts, genes, layer, split);
  return counts;
}

PerLayer<GeneCounts> Sample::labelled(std::span<const Index> genes) const {
  PerLayer<GeneCounts> counts{molecules(Layer::spliced, genes), molecules(Layer::unspliced, genes)};
  if (twin_) return dealt_again(totals_of(counts), genes, *twin_);
  return counts;
}

GeneCounts Sample::selected(GeneCounts counts, Layer layer, std::span<const Index> genes) const {
  if (half_) {
    std::vector<std::uint32_t> parts = first_parts(counts, genes, layer, half_->split);
    if (half_->side == 0) {
      counts.value = std::move(parts);
    } else {
      subtract(counts.value, parts);
    }
  }
  if (!half_ && !twin_ && !thinned_ && !diluted_ && cells_ == position_.size()) return counts;
  return compact(std::move(counts));
}

GeneCounts Sample::read(Layer layer, std::span<const Index> genes) const {
  return selected(twin_ ? std::move(labelled(genes)[layer]) : molecules(layer, genes), layer, genes);
}

PerLayer<GeneCounts> Sample::read(std::span<const Index> genes) const {
  PerLayer<GeneCounts> counts = labelled(genes);
  return {selected(std::move(counts.spliced), Layer::spliced, genes),
          selected(std::move(counts.unspliced), Layer::unspliced, genes)};
}

PerLayer<std::array<GeneCounts, 2>> Sample::read_halves(std::span<const Index> genes, const Split& split) const {
  PerLayer<GeneCounts> counts = labelled(genes);
  const auto halves_of = [&](GeneCounts second, Layer layer) -> std::array<GeneCounts, 2> {
    GeneCounts first{second.width, second.start, second.index, first_parts(second, genes, layer, split)};
    subtract(second.value, first.value);
    return {compact(std::move(first)), compact(std::move(second))};
  };
  return {halves_of(std::move(counts.spliced), Layer::spliced),
          halves_of(std::move(counts.unspliced), Layer::unspliced)};
}

std::vector<std::vector<Index>> gene_blocks(Index genes) {
  std::vector<std::vector<Index>> blocks;
  for (Index first = 0; first < genes; first += block_genes) {
    blocks.push_back(sequence(first, std::min(genes, first + block_genes)));
  }
  return blocks;
}

}  // namespace velosplit
