#pragma once

#include <map>

#include "counts/packer.hpp"
#include "reading/staging.hpp"

namespace velosplit {

/// Stands in a map for what is left out.
constexpr Index nowhere = std::numeric_limits<Index>::max();

struct StackedSample {
  std::vector<Index> gene_of;           ///< For each of the sample's genes, its own place in the stack.
  Role ambiguous_to = Role::ambiguous;  ///< Left out unless it is another role.
  Index number = 0;                     ///< Keys the rounding.
};

/// Packs the chosen cells of staged samples, one sample after another.
/// A fraction is rounded up with its own chance, by a draw that depends on its sample, barcode and gene alone.
class Stacker {
 public:
  Stacker(Index cells, Index genes);

  /// `cells` ascend and lie in one band of the staging.
  void add(Staging& staging, const StackedSample& sample, const std::vector<Index>& cells);
  [[nodiscard]] Shelved finish(const std::string& annotations) const { return packer_.finish(annotations); }

 private:
  /// One tile's entries, as they came.
  struct Placed {
    Index place = 0;  ///< The gene within the block times `band_cells`, plus the cell within the band.
    float value = 0;
  };
  using Heap = std::vector<Placed>;

  struct Origin {
    Index sample = 0;
    Index barcode = 0;
  };

  void sort_into_heaps(Layer layer, std::span<const StagedEntry> entries, const std::vector<Index>& gene_of,
                       const std::vector<Index>& cell_of);
  [[nodiscard]] GeneCounts summed(Layer layer, Index block, Index band, const Heap& heap) const;
  [[nodiscard]] std::uint32_t rounded(Layer layer, Index cell, Index gene, double sum) const;

  Packer packer_;
  std::vector<Origin> origins_;                          ///< Of each cell so far.
  std::map<Index, std::vector<Index>> genes_in_sample_;  ///< The inverse of each sample's `gene_of`.
  /// For each block, of an even band and of an odd one: a band of barcodes reaches into at most two.
  PerLayer<std::vector<std::array<Heap, 2>>> heaps_;
};

}  // namespace velosplit
