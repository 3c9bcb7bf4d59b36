#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "reading/stacker.hpp"

namespace velosplit {

struct MatrixShape {
  Index rows = 0;
  Index columns = 0;
  double entries = 0;
  Index values = 1;  ///< In each entry. Early STARsolo wrote three: spliced, unspliced and ambiguous.
};

/// Where a file's entries go.
struct Placement {
  bool rows_are_cells = false;
  /// The role of each of an entry's values or, if it has one value, of each equal block of genes. Past the last role,
  /// it is left out.
  std::vector<Index> roles;
  /// If the file has an order of its own: the place of each of its cells and genes.
  std::optional<std::vector<Index>> cell_of;
  std::optional<std::vector<Index>> gene_of;
};

/// Reads a MatrixMarket file in pieces that may end anywhere.
class MatrixMarketReader {
 public:
  /// Reads no further than the first entry. `head` must hold that much, or else the whole file.
  static MatrixShape shape_of(std::span<const std::uint8_t> head);

  explicit MatrixMarketReader(Placement placement) : placement_(std::move(placement)) {}

  void read(std::span<const std::uint8_t> piece, Staging& staging);
  /// Refuses a file that ends early.
  void finish(Staging& staging);

 private:
  /// Returns whether the line is an entry, whose numbers are then in `fields_`.
  bool parse(std::string_view line);
  void parse_banner(std::string_view line);
  void parse_size();
  void split(std::string_view line);
  void place(Staging& staging);
  [[noreturn]] void refuse(const std::string& cause) const;

  Placement placement_;
  std::optional<MatrixShape> shape_;
  bool has_banner_ = false;
  bool is_dense_ = false;
  std::string unfinished_;
  std::uint64_t line_ = 0;
  std::uint64_t entries_ = 0;
  std::size_t idle_bytes_ = 0;
  std::array<double, 5> fields_{};
  Index field_count_ = 0;
};

}  // namespace velosplit
