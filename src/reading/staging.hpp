#pragma once

#include <array>
#include <span>

#include "counts/counts.hpp"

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

/// Holds one sample's values, compressed, in whatever order its files give them. Which barcodes are cells, and whether
/// the values are counts at all, can be told only once all have been seen.
class Staging {
 public:
  /// Refuses a value that is negative, too large or not a number.
  void add(Role role, Index cell, Index gene, double value);
  /// Each list is a cell's or a gene's, from number `first` on.
  void add_lists(Role role, const Sparse<double>& lists, Index first, bool lists_are_cells);

  /// Compresses what is still waiting.
  void flush();

  [[nodiscard]] Survey survey(Role role, Index barcodes) const;
  /// The entries of one band of barcodes, up to the last flush.
  [[nodiscard]] std::vector<StagedEntry> read(Role role, Index band) const;
  /// The same, after a flush. The staging then forgets them.
  std::vector<StagedEntry> take(Role role, Index band);

 private:
  struct Store {
    std::vector<std::vector<Bytes>> frames;  ///< For each band.
    std::vector<double> depth;
    double entries = 0;
    double fractional = 0;
    Index checksum = 0;
  };

  std::array<Store, role_count> stores_;
  std::array<std::vector<StagedEntry>, role_count> waiting_;
  std::size_t waiting_entries_ = 0;
  double entries_ = 0;
};

}  // namespace velosplit
