// Logged spliced expression, and its principal components.
#pragma once

#include <algorithm>

#include "counts/sample.hpp"
#include "preprocess/pca.hpp"

namespace velosplit {

/// The spliced counts for the later passes: kept while they are small, generated again once they are not.
class SplicedBlocks {
 public:
  explicit SplicedBlocks(const Sample& sample) : sample_(sample) {}

  void offer(GeneCounts block) {
    entries_ += block.index.capacity();
    if (entries_ <= most_entries) kept_.push_back(std::move(block));
  }

  /// Calls visit(counts, lists) for each block that has any of the genes, which ascend.
  template <typename Visit>
  void each_block(std::span<const Index> genes, Visit visit) const {
    while (!genes.empty()) {
      const Index block = genes.front() / block_genes;
      const auto run = genes.first(std::ranges::lower_bound(genes, (block + 1) * block_genes) - genes.begin());
      std::vector<Index> lists = sequence(0, static_cast<Index>(run.size()));
      if (block < kept_.size()) {
        for (Index& list : lists) list = run[list] % block_genes;
        visit(kept_[block], lists);
      } else {
        visit(sample_.read(Layer::spliced, run), lists);
      }
      genes = genes.subspan(run.size());
    }
  }

  /// Calls visit(counts, list) for each of the genes.
  template <typename Visit>
  void each_gene(std::span<const Index> genes, Visit visit) const {
    each_block(genes, [&](const GeneCounts& counts, const std::vector<Index>& lists) {
      for (const Index list : lists) visit(counts, list);
    });
  }

 private:
  static constexpr std::uint64_t most_entries = 16'000'000;

  const Sample& sample_;
  std::vector<GeneCounts> kept_;
  std::uint64_t entries_ = 0;
};

/// ln(1 + normalised spliced), one list for each cell whose number is a multiple of `spacing`, a power of two.
Sparse<float> log_expression(const SplicedBlocks& spliced, std::span<const Index> genes,
                             const std::vector<float>& factors, Index spacing = 1);

/// The principal scores of that matrix. Above `most_cells`, the axes are those of evenly spaced cells.
Points expression_scores(const SplicedBlocks& spliced, std::span<const Index> genes, const std::vector<float>& factors,
                         Index components, Index most_cells);

}  // namespace velosplit
