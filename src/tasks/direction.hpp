// Resting twins, and the tests of direction against them.
#pragma once

#include "direction/flow.hpp"
#include "direction/gene_excess.hpp"
#include "split/amplification.hpp"
#include "split/resting_fit.hpp"
#include "tasks/fit.hpp"

namespace velosplit::tasks {

inline RestingModel resting_odds(const PackedCounts& counts, const Selection& selection) {
  return velosplit::resting_odds(Sample(counts, selection), counts.header().cells);
}

inline std::vector<float> label_correlations(const PackedCounts& counts, const Prepared& whole,
                                             const std::vector<Index>& genes) {
  return velosplit::label_correlations(Sample(counts, whole.selection).read(genes), whole.preprocessed.neighbours,
                                       whole.preprocessed.depth);
}

inline auto rare_gene_count(const PackedCounts& counts, const Selection& selection) {
  return velosplit::rare_gene_count(Sample(counts, selection));
}

inline Excess excess_over(const Velocities& fit, const std::vector<Velocities>& twins, const MethodOptions& method) {
  return velosplit::excess_over(fit, twins, *make_method(method));
}

struct WithoutTopGenes {
  std::vector<Index> top_genes;
  Excess excess;
};

inline WithoutTopGenes without_top_genes(const Excess& all) {
  const std::vector<Index> top = top_genes(all);
  return {top, without_genes(all, top)};
}

inline Points resting_arrows(const Excess& excess, const Neighbours& neighbours, const Points& map,
                             const MethodOptions& method, bool of_excess) {
  return arrows_of(excess.ms, of_excess ? excess.values() : excess.resting, neighbours, map, *make_method(method));
}

/// A sample's slopes for some genes.
struct Sloped {
  Selection selection;
  PerLayer<std::vector<float>> depth;
  std::vector<float> gamma;
};

inline std::vector<std::vector<GroupExcess>> excess_in_groups(const PackedCounts& counts,
                                                              const std::vector<Index>& genes, const Sloped& own,
                                                              const std::vector<Sloped>& twins,
                                                              const Neighbours& neighbours,
                                                              const std::vector<Index>& group, Index groups) {
  const auto read = [&](const Sloped& sample) {
    return SlopedBlock{normalised_block(Sample(counts, sample.selection), genes, sample.depth), sample.gamma};
  };
  std::vector<SlopedBlock> resting(twins.size());
  std::ranges::transform(twins, resting.begin(), read);
  return group_excess(read(own), resting, neighbours, group, groups);
}

}  // namespace velosplit::tasks
