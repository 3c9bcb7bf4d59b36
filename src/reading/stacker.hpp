#pragma once

#include "counts/packer.hpp"
#include "reading/staging.hpp"

namespace velosplit {

/// Stands in a map for what is left out.
constexpr Index nowhere = std::numeric_limits<Index>::max();

struct StackedSample {
  std::vector<Index> gene_of;           ///< For each of the sample's genes, its place in the stack.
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
  [[nodiscard]] Bytes finish(const std::string& annotations) const { return packer_.finish(annotations); }

 private:
  void add_layer(Layer layer, const Sparse<float>& by_cell, const StackedSample& sample,
                 const std::vector<Index>& cells);

  Packer packer_;
  Index cells_;
  std::vector<double> sums_;
  PerLayer<Sparse<double>> band_;
  PerLayer<Index> packed_cells_;
};

}  // namespace velosplit
