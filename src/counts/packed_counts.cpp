#include "counts/packed_counts.hpp"

#include <bit>
#include <cstring>
#include <string_view>
#include <utility>

#include "counts/compression.hpp"

namespace velosplit {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 12> signature{"VELOSPLIT\r\n"};
constexpr std::uint32_t format_version = 1;
constexpr std::uint64_t most_unpacked_entries = 12'000'000;
constexpr std::uint64_t most_file_bytes = 4'000'000'000;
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
Value load(const Bytes& bytes, std::size_t offset = 0) {
  std::array<std::uint8_t, sizeof(Value)> raw{};
  std::memcpy(raw.data(), &bytes[offset], raw.size());
  return std::bit_cast<Value>(raw);
}

/// Of all but the last word, which holds it. Each step is a bijection, so damage within one word always changes it.
std::uint64_t hash(const Shelf& file) {
  constexpr std::size_t piece_bytes = 1U << 20U;
  const std::size_t body = file.size() - sizeof(std::uint64_t);
  std::uint64_t state = body;
  for (std::size_t start = 0; start < body; start += piece_bytes) {
    Bytes piece = file.part(start, std::min(piece_bytes, body - start));
    piece.resize((piece.size() + 7) / 8 * 8);
    for (std::size_t at = 0; at < piece.size(); at += 8) state = scramble(state ^ load<std::uint64_t>(piece, at));
  }
  return state;
}

FileHeader checked_header(const Shelf& bytes) {
  if (bytes.size() < sizeof(FileHeader)) throw InputError("The file is truncated: it ends inside its header.");
  const auto file = load<FileHeader>(bytes.part(0, sizeof(FileHeader)));
  if (file.magic != signature) throw InputError("This is not a .velosplit file.");
  if (file.version != format_version) {
    throw InputError("The file has format version " + std::to_string(file.version) +
                     ", and this release reads version " + std::to_string(format_version) + ". Update velosplit.");
  }
  if (bytes.size() < file.file_bytes) {
    throw InputError("The file is truncated: it has " + std::to_string(bytes.size()) + " of its " +
                     std::to_string(file.file_bytes) + " bytes. Copy or download it again.");
  }
  require_intact(file.counts.cells <= most_cells && file.counts.genes <= most_genes);
  return file;
}

}  // namespace

std::string CountsHeader::checksum() const {
  std::uint64_t state = (std::uint64_t{genes} << 32U) | cells;
  for (const Layer layer : layers) state = scramble(scramble(state) + digest[layer].checksum);
  std::string digits(16, '0');
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, state >>= 4U) {
    *digit = std::string_view("0123456789abcdef")[state & 15U];
  }
  return digits;
}

Shelved PackedCounts::assemble(const CountsHeader& header, std::vector<Shelved> tiles, const std::string& annotations) {
  tiles.push_back(shelved(compress(Bytes(annotations.begin(), annotations.end()))));
  std::uint64_t file_bytes = sizeof(FileHeader) + sizeof(std::uint64_t);
  for (const Shelved& frame : tiles) file_bytes += sizeof(std::uint32_t) + frame->size();
  if (file_bytes > most_file_bytes)
    throw InputError("Even packed, the counts pass the limit of 4 GB. Use fewer cells.");
  Bytes head;
  append(head, FileHeader{signature, format_version, file_bytes, header});
  for (const Shelved& frame : tiles) append(head, static_cast<std::uint32_t>(frame->size()));

  Shelved file = blank_shelf(static_cast<std::size_t>(file_bytes));
  file->write(0, head);
  std::size_t written = head.size();
  for (const Shelved& frame : tiles) {
    file->write(written, frame->part(0, frame->size()));
    written += frame->size();
  }
  file->write(written, std::bit_cast<std::array<std::uint8_t, sizeof(std::uint64_t)>>(hash(*file)));
  return file;
}

void PackedCounts::require_whole(const Shelf& file) {
  checked_header(file);
  require_intact(load<std::uint64_t>(file.part(file.size() - sizeof(std::uint64_t), sizeof(std::uint64_t))) ==
                 hash(file));
}

PackedCounts::PackedCounts(Shelved file) : file_(std::move(file)), header_(checked_header(*file_).counts) {
  const std::size_t frames = header_.tiles() + 1;
  std::uint64_t offset = sizeof(FileHeader) + frames * sizeof(std::uint32_t);
  require_intact(offset <= file_->size());
  const Bytes sizes = file_->part(sizeof(FileHeader), frames * sizeof(std::uint32_t));
  frame_start_.push_back(static_cast<std::size_t>(offset));
  for (std::size_t number = 0; number < frames; ++number) {
    offset += load<std::uint32_t>(sizes, number * sizeof(std::uint32_t));
    frame_start_.push_back(static_cast<std::size_t>(offset));
  }
  require_intact(offset + sizeof(std::uint64_t) == file_->size());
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

Bytes PackedCounts::frame(Index number) const {
  return file_->part(frame_start_[number], frame_start_[number + 1] - frame_start_[number]);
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
