#pragma once

#include "direction/signal.hpp"

namespace velosplit {

/// The same genes in one sample, with the slope that a method gave each there.
struct SlopedBlock {
  GeneBlock block;
  std::vector<float> gamma;
};

/// A gene's mean of u - gamma s over a group's own cells, less the same in the twins. Missing for an empty group, and
/// for a gene that lacks a slope.
struct GroupExcess {
  float excess = missing;
  float error = missing;  ///< Its standard error, from the cells' scatter and the slopes' uncertainty.
};

/// For each gene, a value for each group.
std::vector<std::vector<GroupExcess>> group_excess(const SlopedBlock& own, const std::vector<SlopedBlock>& twins,
                                                   const Neighbours& neighbours, const std::vector<Index>& group,
                                                   Index groups);

/// For each gene, in the group where its evidence is strongest. All are missing for a gene with no excess.
struct GeneEvidence {
  std::vector<float> group;
  std::vector<float> excess;
  std::vector<float> low;  ///< The 95% interval.
  std::vector<float> high;
  std::vector<float> p;  ///< Corrected for the choice of group.
  /// Over the genes, and no lower than that of the group's directed signal. One gene's unspliced share may simply
  /// differ between cell types, which only the other genes' agreement tells from movement.
  std::vector<float> adjusted_p;
};

/// Chooses among the candidate groups that have a signal or, if none has, among all candidates.
GeneEvidence gene_evidence(const std::vector<std::vector<GroupExcess>>& genes, std::vector<Index> candidates,
                           const Signal& signal);

}  // namespace velosplit
