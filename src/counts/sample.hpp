#pragma once

#include <algorithm>
#include <optional>

#include "counts/packed_counts.hpp"
#include "counts/split.hpp"
#include "counts/twin.hpp"

namespace velosplit {

struct Half {
  Split split;
  Index side = 0;  ///< 0 or 1.
};

/// Keeps the first half of a split, and then of the next replicate's split of that, so many times over.
struct Thinning {
  Split split;
  Index times = 1;
};

/// Keeps each molecule by the toss of a coin, as shallower sequencing would.
struct Dilution {
  std::uint32_t seed = 0;
  Index replicate = 0;
  PerLayer<std::vector<float>> kept;  ///< The chance, for each selected cell.
};

/// Which of the file's molecules an analysis sees.
struct Selection {
  std::optional<std::vector<Index>> cells;  ///< Ascending; all cells if absent.
  std::optional<Half> half;                 ///< Whole counts if absent.
  std::optional<Twin> twin;                 ///< The file's own labels if absent. A half is then a half of the twin.
  std::optional<Thinning> thinned;          ///< Comes first: a twin or a half is then one of what is left.
  std::optional<Dilution> diluted;          ///< Likewise.
  std::optional<std::vector<Index>> excluded_genes;  ///< Ascending. They have no molecules.
};

/// The counts of a selection, generated on request. Its cells are numbered from 0.
class Sample {
 public:
  explicit Sample(const PackedCounts& counts, Selection selection = {});

  [[nodiscard]] Index cells() const { return cells_; }
  [[nodiscard]] Index genes() const { return counts_->header().genes; }
  /// Each cell's position in the file.
  [[nodiscard]] std::vector<Index> origins() const;
  [[nodiscard]] bool excludes(Index gene) const { return std::ranges::binary_search(excluded_genes_, gene); }
  /// Differs between the whole counts and every half, so that their fits share no random draw.
  [[nodiscard]] Index stream() const { return half_ ? 1 + 2 * half_->split.replicate + half_->side : 0; }
  [[nodiscard]] GeneCounts read(Layer layer, std::span<const Index> genes) const;
  /// Both layers, for the price of dealing a twin once.
  [[nodiscard]] PerLayer<GeneCounts> read(std::span<const Index> genes) const;
  /// Both halves of the selected cells, for the price of one split.
  [[nodiscard]] PerLayer<std::array<GeneCounts, 2>> read_halves(std::span<const Index> genes, const Split& split) const;

 private:
  [[nodiscard]] GeneCounts molecules(Layer layer, std::span<const Index> genes) const;
  void dilute(GeneCounts& counts, Layer layer, std::span<const Index> genes, const Dilution& dilution) const;
  /// Before any split, with the cells numbered as in the file.
  [[nodiscard]] PerLayer<GeneCounts> labelled(std::span<const Index> genes) const;
  [[nodiscard]] GeneCounts selected(GeneCounts counts, Layer layer, std::span<const Index> genes) const;
  /// Leaves out zeros and unselected cells. A cell's number in the file keys its draws, so renumbering comes last.
  template <bool Renumbered = true>
  [[nodiscard]] GeneCounts compact(GeneCounts counts) const;

  const PackedCounts* counts_;
  std::optional<Half> half_;
  std::optional<Twin> twin_;
  std::optional<Thinning> thinned_;
  std::optional<Dilution> diluted_;
  std::vector<Index> excluded_genes_;
  Index cells_;
  std::vector<Index> position_;
};

/// All genes, in the blocks that unpack together.
std::vector<std::vector<Index>> gene_blocks(Index genes);

}  // namespace velosplit
