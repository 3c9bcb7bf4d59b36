#include "reading/staging.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/input_error.hpp"
#include "counts/packer.hpp"
#include "stats/random.hpp"

namespace velosplit {
namespace {

constexpr Index most_waiting_words = 1U << 22U;
// An entry is a word: a bit for whether the gene or the cell moves on from the last entry, 11 for the step, and 4 for
// the value. A step of 0 is followed by two words with the place, and a value of 0 by two with the float.
constexpr Index gene_bit = 1U << 15U;
constexpr Index value_bits = 4;
constexpr Index value_limit = 1U << value_bits;
constexpr Index step_limit = gene_bit >> value_bits;
/// Further than float32 arithmetic leaves a whole number from itself.
constexpr double least_fraction = 1e-4;

std::string name_of(Role role) {
  return role == Role::ambiguous ? "ambiguous" : name_of(role == Role::spliced ? Layer::spliced : Layer::unspliced);
}

VELOSPLIT_KERNEL std::vector<StagedEntry> entries_in(const Bytes& frame, Index band, StagedEntry& last) {
  std::vector<StagedEntry> entries(frame.size() / 2);
  std::size_t count = 0;
  const std::uint8_t* at = frame.data();
  const auto take = [&at](auto value) {
    std::memcpy(&value, at, sizeof(value));
    at += sizeof(value);
    return value;
  };
  StagedEntry entry = last;
  const std::uint8_t* end = at + frame.size();
  while (at != end) {
    const Index word = take(std::uint16_t{});
    const Index step = word / value_limit % step_limit;
    entry.gene += word >= gene_bit ? step : 0;
    entry.cell += word >= gene_bit ? 0 : step;
    if (step == 0) {
      const Index place = take(Index{});
      entry = {band * band_cells + place % band_cells, place / band_cells};
    }
    entry.value = word % value_limit > 0 ? static_cast<float>(static_cast<int>(word % value_limit)) : take(float{});
    entries[count++] = entry;
  }
  last = entry;
  entries.resize(count);
  return entries;
}

[[noreturn]] void refuse_size() {
  throw InputError("The counts pass a limit: " + std::to_string(most_barcodes) + " barcodes, " +
                   std::to_string(most_genes) + " genes or a billion non-zero values in a sample.");
}

/// Whether the barcodes that have anything all have the same total, as scaling leaves them.
bool all_alike(std::vector<double> totals) {
  std::erase(totals, 0);
  return totals.size() > 2 && std::ranges::min(totals) > 0.999 * std::ranges::max(totals);
}

}  // namespace

[[gnu::always_inline]] inline Index Staging::Band::append(StagedEntry entry) {
  const std::size_t before = waiting.size();
  const auto append_wide = [&](std::uint32_t bits) {
    waiting.push_back(static_cast<std::uint16_t>(bits));
    waiting.push_back(static_cast<std::uint16_t>(bits >> 16U));
  };
  const bool same_cell = entry.cell == last.cell;
  Index step = same_cell ? entry.gene - last.gene : entry.cell - last.cell;
  if (step >= step_limit || (!same_cell && entry.gene != last.gene)) step = 0;
  auto small = static_cast<Index>(static_cast<int>(entry.value));
  if (small >= value_limit || static_cast<float>(static_cast<int>(small)) != entry.value) small = 0;
  waiting.push_back(static_cast<std::uint16_t>((same_cell ? gene_bit : 0) + step * value_limit + small));
  if (step == 0) append_wide(entry.gene * band_cells + entry.cell % band_cells);
  if (small == 0) append_wide(std::bit_cast<std::uint32_t>(entry.value));
  last = entry;
  return static_cast<Index>(waiting.size() - before);
}

[[gnu::always_inline]] inline void Staging::put(Role role, Index cell, Index gene, double value) {
  if (value == 0) return;
  if (!(value > 0) || value > largest_count) refuse_count(name_of(role), cell, gene, value);
  if (cell >= most_barcodes || gene >= most_genes || ++entries_ > static_cast<Index>(most_entries)) refuse_size();
  Store& store = stores_[static_cast<Index>(role)];
  if (cell >= store.depth.size()) {
    store.depth.resize(cell + 1);
    store.bands.resize(cell / band_cells + 1);
  }
  const double whole = std::nearbyint(value);
  if (std::abs(value - whole) < least_fraction) {
    value = whole;
  } else {
    ++store.fractional;
  }
  store.depth[cell] += value;
  ++store.entries;
  store.checksum += static_cast<Index>(scramble((std::uint64_t{cell} << 32U) | gene)) *
                    static_cast<Index>(static_cast<int>(value) + 1);
  waiting_words_ += store.bands[cell / band_cells].append({cell, gene, static_cast<float>(value)});
  if (waiting_words_ >= most_waiting_words) flush();
}

void Staging::add(Role role, Index cell, Index gene, double value) { put(role, cell, gene, value); }

VELOSPLIT_KERNEL void Staging::add_lists(Role role, const Sparse<double>& lists, Index first, bool lists_are_cells) {
  if (lists.start.empty() || lists.start.front() != 0 || !std::ranges::is_sorted(lists.start) ||
      lists.start.back() != lists.index.size() || lists.index.size() != lists.value.size() ||
      std::ranges::any_of(lists.index, [&](Index at) { return at >= lists.width; })) {
    throw InputError("The " + name_of(role) + " layer is damaged: its sparse indices do not fit its shape.");
  }
  const auto add_list = [&](Index list) __attribute__((noinline)) {
    for (Index at = lists.start[list], end = lists.start[list + 1]; at < end; ++at) {
      const Index other = lists.index[at];
      put(role, lists_are_cells ? first + list : other, lists_are_cells ? other : first + list, lists.value[at]);
    }
  };
  for (Index list = 0; list < lists.lists(); ++list) add_list(list);
}

void Staging::flush() {
  if (waiting_words_ == 0) return;
  // One shelf for all, since a file of empty droplets has thousands of bands.
  const Shelved shelf = blank_shelf(std::size_t{2} * std::exchange(waiting_words_, 0));
  Index written = 0;
  for (Store& store : stores_) {
    for (Band& band : store.bands) {
      const std::vector<std::uint16_t> words = std::exchange(band.waiting, {});
      if (words.empty()) continue;
      shelf->write(std::size_t{2} * written, {reinterpret_cast<const std::uint8_t*>(words.data()), 2 * words.size()});
      band.frames.push_back({shelf, written, static_cast<Index>(words.size())});
      written += band.frames.back().words;
    }
  }
}

Survey Staging::survey(Role role, Index barcodes) const {
  const Store& store = stores_[static_cast<Index>(role)];
  Survey survey{{store.depth.begin(), store.depth.end()},
                std::accumulate(store.depth.begin(), store.depth.end(), 0.0),
                static_cast<double>(store.entries),
                static_cast<double>(store.fractional),
                store.checksum};
  survey.depth.resize(barcodes);
  constexpr double most_fractional_share = 0.8;
  survey.normalised =
      store.fractional > 0 && (store.fractional > most_fractional_share * store.entries || all_alike(store.depth));
  return survey;
}

void Staging::read(Role role, Index band, const std::function<void(std::span<const StagedEntry>)>& visit) const {
  const std::vector<Band>& bands = stores_[static_cast<Index>(role)].bands;
  if (band >= bands.size()) return;
  StagedEntry last;
  for (const auto& [shelf, first_word, words] : bands[band].frames)
    visit(entries_in(shelf->part(std::size_t{2} * first_word, std::size_t{2} * words), band, last));
}

void Staging::forget(Role role, Index band) {
  std::vector<Band>& bands = stores_[static_cast<Index>(role)].bands;
  if (band < bands.size()) bands[band] = {};
}

}  // namespace velosplit
