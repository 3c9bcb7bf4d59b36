#include "counts/packed_counts.hpp"

#include <bit>
#include <cstring>
#include <string_view>
#include <utility>

#include "counts/compression.hpp"
#include "stats/random.hpp"

namespace velosplit {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 12> signature{"VELOSPLIT\r\n"};
constexpr std::uint32_t format_version = 1;
constexpr std::uint64_t most_unpacked_entries = 12'000'000;
constexpr std::size_t most_annotation_bytes = 500'000'000;

struct FileHeader {
  std::array<char, 12> magic;
  std::uint32_t version;
  std::uint64_t file_bytes;
  CountsHeader counts;
};
static_assert(sizeof(FileHeader) == 80);

template <typename Value>
void append(Bytes& bytes, const Value& value) {
  const auto raw = std::bit_cast<std::array<std::uint8_t, sizeof(Value)>>(value);
  bytes.insert(bytes.end(), raw.begin(), raw.end());
}

template <typename Value>
Value load(const Bytes& bytes, std::size_t offset) {
  std::array<std::uint8_t, sizeof(Value)> raw{};
  require_intact(offset + raw.size() <= bytes.size());
  std::memcpy(raw.data(), &bytes[offset], raw.size());
  return std::bit_cast<Value>(raw);
}

/// Each step is a bijection, so damage within one 8-byte word always changes the result.
std::uint64_t hash(std::span<const std::uint8_t> bytes) {
  std::uint64_t state = bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min<std::size_t>(8, bytes.size() - at));
    state = scramble(state ^ word);
  }
  return state;
}

FileHeader checked_header(const Bytes& bytes) {
  if (bytes.size() < sizeof(FileHeader)) throw InputError("The file is truncated: it ends inside its header.");
  const auto file = load<FileHeader>(bytes, 0);
  if (file.magic != signature) throw InputError("This is not a .velosplit file.");
  if (file.version != format_version) {
    throw InputError("The file has format version " + std::to_string(file.version) +
                     ", and this release reads version " + std::to_string(format_version) + ". Update velosplit.");
  }
  if (bytes.size() < file.file_bytes) {
    throw InputError("The file is truncated: it has " + std::to_string(bytes.size()) + " of its " +
                     std::to_string(file.file_bytes) + " bytes. Copy or download it again.");
  }
  const std::size_t body = bytes.size() - sizeof(std::uint64_t);
  require_intact(load<std::uint64_t>(bytes, body) == hash(std::span(bytes).first(body)));
  require_intact(file.counts.cells <= most_cells && file.counts.genes <= most_genes);
  return file;
}

}  // namespace

void LayerDigest::add(Index cell, Index gene, std::uint32_t count) {
  molecules += count;
  ++entries;
  checksum += scramble(scramble(((std::uint64_t{gene} << 32U) | cell) + 1) + count);
}

std::string CountsHeader::checksum() const {
  std::uint64_t state = (std::uint64_t{genes} << 32U) | cells;
  for (const Layer layer : layers) state = scramble(scramble(state) + digest[layer].checksum);
  std::string digits(16, '0');
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, state >>= 4U) {
    *digit = std::string_view("0123456789abcdef")[state & 15U];
  }
  return digits;
}

Bytes PackedCounts::assemble(const CountsHeader& header, const std::vector<Bytes>& tiles,
                             const std::string& annotations) {
  const Bytes notes = compress(Bytes(annotations.begin(), annotations.end()));
  std::vector<const Bytes*> frames;
  frames.reserve(tiles.size() + 1);
  for (const Bytes& tile : tiles) frames.push_back(&tile);
  frames.push_back(&notes);

  std::size_t file_bytes = sizeof(FileHeader) + sizeof(std::uint64_t);
  for (const Bytes* frame : frames) file_bytes += sizeof(std::uint32_t) + frame->size();
  Bytes bytes;
  bytes.reserve(file_bytes);
  append(bytes, FileHeader{signature, format_version, file_bytes, header});
  for (const Bytes* frame : frames) append(bytes, static_cast<std::uint32_t>(frame->size()));
  for (const Bytes* frame : frames) bytes.insert(bytes.end(), frame->begin(), frame->end());
  append(bytes, hash(bytes));
  return bytes;
}

PackedCounts::PackedCounts(Bytes bytes) : bytes_(std::move(bytes)), header_(checked_header(bytes_).counts) {
  const std::size_t frames = header_.tiles() + 1;
  std::uint64_t offset = sizeof(FileHeader) + frames * sizeof(std::uint32_t);
  frame_start_.push_back(static_cast<std::size_t>(offset));
  for (std::size_t number = 0; number < frames; ++number) {
    offset += load<std::uint32_t>(bytes_, sizeof(FileHeader) + number * sizeof(std::uint32_t));
    frame_start_.push_back(static_cast<std::size_t>(offset));
  }
  require_intact(offset + sizeof(std::uint64_t) == bytes_.size());
  if (header_.digest.spliced.entries + header_.digest.unspliced.entries <= most_unpacked_entries)
    unpacked_.resize(header_.tiles());
}

std::shared_ptr<const Tile> PackedCounts::tile(Layer layer, Index block, Index band) const {
  const Index number = header_.tile(layer, block, band);
  if (!unpacked_.empty() && unpacked_[number]) return unpacked_[number];
  auto tile = std::make_shared<const Tile>(frame(number), std::min(block_genes, header_.genes - block * block_genes),
                                           band * band_cells, std::min(header_.cells, (band + 1) * band_cells));
  if (!unpacked_.empty()) unpacked_[number] = tile;
  return tile;
}

std::span<const std::uint8_t> PackedCounts::frame(Index number) const {
  return std::span(bytes_).subspan(frame_start_[number], frame_start_[number + 1] - frame_start_[number]);
}

std::string PackedCounts::annotations() const {
  const Bytes text = decompress(frame(header_.tiles()), most_annotation_bytes);
  return {text.begin(), text.end()};
}

GeneCounts PackedCounts::read(Layer layer, std::span<const Index> genes) const {
  GeneCounts counts{.width = header_.cells};
  for (std::size_t first = 0, end = 0; first < genes.size(); first = end) {
    const Index block = genes[first] / block_genes;
    for (; end < genes.size() && genes[end] / block_genes == block; ++end) {
      if (genes[end] >= header_.genes) throw std::out_of_range("There is no gene " + std::to_string(genes[end]) + ".");
    }
    const auto run = genes.subspan(first, end - first);

    std::vector<std::shared_ptr<const Tile>> tiles;
    auto filled = static_cast<Index>(counts.index.size());
    std::size_t entries = filled;
    for (Index band = 0; band < header_.bands(); ++band) {
      tiles.push_back(tile(layer, block, band));
      for (const Index gene : run) entries += tiles.back()->entries(gene % block_genes);
    }
    counts.index.resize(entries);
    counts.value.resize(entries);
    for (const Index gene : run) {
      for (const auto& band : tiles) {
        band->read(gene % block_genes, counts.index.data() + filled, counts.value.data() + filled);
        filled += band->entries(gene % block_genes);
      }
      counts.start.push_back(filled);
    }
  }
  return counts;
}

}  // namespace velosplit
