#include "counts/tile.hpp"

#include <algorithm>

#include "base/simd.hpp"
#include "counts/compression.hpp"

namespace velosplit {
namespace {

constexpr std::size_t length_bytes = 2;
constexpr std::size_t gap_bytes = 2;
constexpr std::size_t count_bytes = 3;

/// All lowest bytes, then all next bytes: the higher planes are nearly constant and compress to nothing.
VELOSPLIT_KERNEL void append_planes(std::vector<Bytes>& planes, std::span<const std::uint32_t> values,
                                    std::size_t count) {
  for (std::size_t plane = 0; plane < count; ++plane) {
    std::ranges::transform(values, planes.emplace_back(values.size()).begin(),
                           [plane](std::uint32_t value) { return static_cast<std::uint8_t>(value >> (8 * plane)); });
  }
}

template <std::size_t Planes>
std::uint32_t from_planes(const std::uint8_t* lowest, std::size_t stride) {
  std::uint32_t value = 0;
  for (std::size_t plane = 0; plane < Planes; ++plane) value |= std::uint32_t{lowest[plane * stride]} << (8 * plane);
  return value;
}

}  // namespace

std::pair<Index, Index> band_range(const GeneCounts& counts, Index list, Index band) {
  const Index* cells = counts.index.data();
  const Index* begin = std::lower_bound(cells + counts.start[list], cells + counts.start[list + 1], band * band_cells);
  const Index* end = std::lower_bound(begin, cells + counts.start[list + 1], (band + 1) * band_cells);
  return {static_cast<Index>(begin - cells), static_cast<Index>(end - cells)};
}

Bytes Tile::pack(const GeneCounts& counts, Index band) {
  std::vector<std::uint32_t> lengths;
  std::vector<std::uint32_t> gaps;
  std::vector<std::uint32_t> values;
  for (Index list = 0; list < counts.lists(); ++list) {
    const auto [first, end] = band_range(counts, list, band);
    lengths.push_back(end - first);
    if (first == end) continue;
    const auto own_gaps = gaps.insert(gaps.end(), counts.index.data() + first, counts.index.data() + end);
    own_gaps[0] -= band * band_cells;
    std::transform(own_gaps + 1, gaps.end(), counts.index.data() + first, own_gaps + 1,
                   [](Index cell, Index before) { return cell - before - 1; });
    values.insert(values.end(), counts.value.data() + first, counts.value.data() + end);
  }
  for (std::uint32_t& value : values) --value;
  std::vector<Bytes> planes;
  append_planes(planes, lengths, length_bytes);
  append_planes(planes, gaps, gap_bytes);
  append_planes(planes, values, count_bytes);
  return compress_planes(planes);
}

Tile::Tile(std::span<const std::uint8_t> frame, Index genes, Index first_cell, Index end_cell)
    : raw_(decompress(frame, genes * (length_bytes + band_cells * (gap_bytes + count_bytes)))),
      first_cell_(first_cell),
      end_cell_(end_cell) {
  require_intact(raw_.size() >= genes * length_bytes);
  for (Index gene = 0; gene < genes; ++gene) {
    start_.push_back(start_.back() + from_planes<length_bytes>(&raw_[gene], genes));
  }
  require_intact(raw_.size() == genes * length_bytes + start_.back() * (gap_bytes + count_bytes));
}

void Tile::read(Index gene, Index* cells, std::uint32_t* counts) const {
  const std::size_t stride = start_.back();
  const std::uint8_t* gaps = raw_.data() + (start_.size() - 1) * length_bytes + start_[gene];
  const std::uint8_t* values = gaps + stride * gap_bytes;
  const Index length = entries(gene);
  Index next = first_cell_;
  for (Index at = 0; at < length; ++at) {
    next += from_planes<gap_bytes>(gaps + at, stride) + 1;
    cells[at] = next - 1;
  }
  require_intact(length <= band_cells && next <= end_cell_);
  for (Index at = 0; at < length; ++at) counts[at] = from_planes<count_bytes>(values + at, stride) + 1;
}

}  // namespace velosplit
