#pragma once

#include <array>
#include <functional>
#include <span>

#include "counts/shelf.hpp"

namespace velosplit {

/// What a file's matrix stands for.
enum class Role : std::uint8_t { spliced, unspliced, ambiguous };
constexpr Index role_count = 3;

constexpr Index most_barcodes = 20'000'000;
constexpr double most_entries = 1e9;

struct StagedEntry {
  Index cell = 0;
  Index gene = 0;
  float value = 0;
};

/// What all the values of one role look like.
struct Survey {
  std::vector<float> depth;  ///< For each barcode.
  double total = 0;
  double entries = 0;
  double fractional = 0;  ///< Entries that are not whole numbers.
  Index checksum = 0;     ///< Of the values and their places.
  /// Whether the values are scaled or logged. Estimated counts have fractions too, but many of them are whole.
  bool normalised = false;
};

/// Holds one sample's values, in two bytes each, in whatever order its files give them. Which barcodes are cells, and
/// whether the values are counts at all, can be told only once all have been seen.
class Staging {
 public:
  /// Refuses a value that is negative, too large or not a number.
  void add(Role role, Index cell, Index gene, double value);
  /// Each list is a cell's or a gene's, from number `first` on.
  void add_lists(Role role, const Sparse<double>& lists, Index first, bool lists_are_cells);

  /// Shelves what is still waiting.
  void flush();

  [[nodiscard]] Survey survey(Role role, Index barcodes) const;
  /// Visits the entries of one band of barcodes, up to the last flush, some at a time and in the order of their coming.
  void read(Role role, Index band, const std::function<void(std::span<const StagedEntry>)>& visit) const;
  void forget(Role role, Index band);

 private:
  struct Frame {
    Shelved shelf;
    Index first_word = 0;
    Index words = 0;
  };

  struct Band {
    std::vector<Frame> frames;
    std::vector<std::uint16_t> waiting;
    StagedEntry last;

    /// Returns how many words it took.
    Index append(StagedEntry entry);
  };

  struct Store {
    std::vector<Band> bands;
    std::vector<double> depth;
    Index entries = 0;
    Index fractional = 0;
    Index checksum = 0;
  };

  void put(Role role, Index cell, Index gene, double value);

  std::array<Store, role_count> stores_;
  Index waiting_words_ = 0;
  Index entries_ = 0;
};

}  // namespace velosplit
