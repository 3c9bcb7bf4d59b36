#include "reading/staging.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/simd.hpp"
#include "counts/compression.hpp"
#include "stats/random.hpp"

namespace velosplit {
namespace {

constexpr std::size_t most_waiting = 1U << 21U;
/// A cell's step from the last one, a gene's, and the value: one plane for each byte.
constexpr std::size_t planes = 2 + 3 + 4;
/// Further than float32 arithmetic leaves a whole number from itself.
constexpr double least_fraction = 1e-4;

std::string name_of(Role role) {
  return role == Role::ambiguous ? "ambiguous" : name_of(role == Role::spliced ? Layer::spliced : Layer::unspliced);
}

[[noreturn]] void refuse(Role role, Index cell, Index gene, double value) {
  const std::string found = "The " + name_of(role) + " layer holds " + std::to_string(value) + " (cell " +
                            std::to_string(cell + 1) + ", gene " + std::to_string(gene + 1) + ")";
  if (std::isfinite(value) && value > largest_count)
    throw InputError(found + ", above the largest count that velosplit takes, " + std::to_string(largest_count) + ".");
  throw InputError(found + ", which is not a count: the values are scaled or damaged. Use the raw counts.");
}

VELOSPLIT_KERNEL Bytes frame_of(std::span<const StagedEntry> entries) {
  const std::size_t count = entries.size();
  Bytes raw(planes * count);
  StagedEntry last;
  for (std::size_t at = 0; at < count; ++at) {
    const StagedEntry entry = entries[at];
    const std::uint64_t steps =
        ((entry.cell - last.cell) % band_cells) | (std::uint64_t{entry.gene - last.gene} << 16U);
    const auto value = std::bit_cast<std::uint32_t>(entry.value);
    for (std::size_t plane = 0; plane < 5; ++plane)
      raw[plane * count + at] = static_cast<std::uint8_t>(steps >> (8 * plane));
    for (std::size_t plane = 0; plane < 4; ++plane)
      raw[(5 + plane) * count + at] = static_cast<std::uint8_t>(value >> (8 * plane));
    last = entry;
  }
  return compress(raw);
}

VELOSPLIT_KERNEL void append_frame(const Bytes& frame, Index band, std::vector<StagedEntry>& entries) {
  const Bytes raw = decompress(frame, planes * most_waiting);
  const std::size_t count = raw.size() / planes;
  const auto joined = [&](std::size_t at, std::size_t first, std::size_t length) {
    std::uint32_t bits = 0;
    for (std::size_t plane = 0; plane < length; ++plane)
      bits |= std::uint32_t{raw[(first + plane) * count + at]} << (8 * plane);
    return bits;
  };
  entries.resize(entries.size() + count);
  StagedEntry* next = entries.data() + entries.size() - count;
  for (Index at = 0, cell = 0, gene = 0; at < count; ++at) {
    cell = (cell + joined(at, 0, 2)) % band_cells;
    gene = (gene + joined(at, 2, 3)) % (1U << 24U);
    next[at] = {band * band_cells + cell, gene, std::bit_cast<float>(joined(at, 5, 4))};
  }
}

/// Whether the barcodes that have anything all have the same total, as scaling leaves them.
bool all_alike(std::vector<double> totals) {
  std::erase(totals, 0);
  return totals.size() > 2 && std::ranges::min(totals) > 0.999 * std::ranges::max(totals);
}

}  // namespace

void Staging::add(Role role, Index cell, Index gene, double value) {
  if (value == 0) return;
  if (!(value > 0) || value > largest_count) refuse(role, cell, gene, value);
  if (cell >= most_barcodes || gene >= most_genes || ++entries_ > most_entries) {
    throw InputError("The counts pass a limit: " + std::to_string(most_barcodes) + " barcodes, " +
                     std::to_string(most_genes) + " genes or a billion non-zero values in a sample.");
  }
  Store& store = stores_[static_cast<Index>(role)];
  if (cell >= store.depth.size()) store.depth.resize(cell + 1);
  const double whole = std::nearbyint(value);
  if (std::abs(value - whole) < least_fraction) {
    value = whole;
  } else {
    ++store.fractional;
  }
  store.depth[cell] += value;
  ++store.entries;
  store.checksum += static_cast<Index>(scramble((std::uint64_t{cell} << 32U) | gene)) * static_cast<Index>(value + 1);
  waiting_[static_cast<Index>(role)].push_back({cell, gene, static_cast<float>(value)});
  if (++waiting_entries_ == most_waiting) flush();
}

VELOSPLIT_KERNEL void Staging::add_lists(Role role, const Sparse<double>& lists, Index first, bool lists_are_cells) {
  if (lists.start.empty() || lists.start.front() != 0 || !std::ranges::is_sorted(lists.start) ||
      lists.start.back() != lists.index.size() || lists.index.size() != lists.value.size() ||
      std::ranges::any_of(lists.index, [&](Index at) { return at >= lists.width; })) {
    throw InputError("The " + name_of(role) + " layer is damaged: its sparse indices do not fit its shape.");
  }
  for (Index list = 0; list < lists.lists(); ++list) {
    lists.each(list, [&](Index at, double value) {
      add(role, lists_are_cells ? first + list : at, lists_are_cells ? at : first + list, value);
    });
  }
}

void Staging::flush() {
  const auto band_of = [](const StagedEntry& entry) { return entry.cell / band_cells; };
  for (Index role = 0; role < role_count; ++role) {
    Store& store = stores_[role];
    const std::vector<StagedEntry> entries = std::exchange(waiting_[role], {});
    store.frames.resize(divide_up(static_cast<Index>(store.depth.size()), band_cells));
    std::vector<std::vector<StagedEntry>> by_band(entries.empty() ? 0 : store.frames.size());
    for (const StagedEntry& entry : entries) by_band[band_of(entry)].push_back(entry);
    for (Index band = 0; band < by_band.size(); ++band) {
      if (!by_band[band].empty()) store.frames[band].push_back(frame_of(by_band[band]));
    }
  }
  waiting_entries_ = 0;
}

Survey Staging::survey(Role role, Index barcodes) const {
  const Store& store = stores_[static_cast<Index>(role)];
  Survey survey{{store.depth.begin(), store.depth.end()},
                std::accumulate(store.depth.begin(), store.depth.end(), 0.0),
                store.entries,
                store.fractional,
                store.checksum};
  survey.depth.resize(barcodes);
  constexpr double most_fractional_share = 0.8;
  survey.normalised =
      store.fractional > 0 && (store.fractional > most_fractional_share * store.entries || all_alike(store.depth));
  return survey;
}

std::vector<StagedEntry> Staging::read(Role role, Index band) const {
  const std::vector<std::vector<Bytes>>& frames = stores_[static_cast<Index>(role)].frames;
  std::vector<StagedEntry> entries;
  if (band >= frames.size()) return entries;
  for (const Bytes& frame : frames[band]) append_frame(frame, band, entries);
  return entries;
}

std::vector<StagedEntry> Staging::take(Role role, Index band) {
  if (waiting_entries_ > 0) flush();
  std::vector<StagedEntry> entries = read(role, band);
  if (!entries.empty()) stores_[static_cast<Index>(role)].frames[band] = {};
  return entries;
}

}  // namespace velosplit
