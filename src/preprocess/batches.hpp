#pragma once

#include "preprocess/neighbours.hpp"

namespace velosplit {

struct Batches {
  std::vector<Index> of_cell;  ///< Empty if there are none.
  /// Row a, column b: the share of a's cells that take neighbours from b. On the diagonal, from any other batch.
  std::vector<std::vector<float>> overlap;
};

/// A cell takes its neighbours in equal numbers from each batch that shares its state, and fills in `overlap`.
/// Two batches share the states around their mutual nearest neighbours. A cell that shares its state with no other
/// batch keeps its plain neighbours, so batches that are stages of a lineage are not forced together.
Neighbours balanced_neighbours(const Points& points, Index others, Batches& batches);

/// For each cell, the share of its neighbours that have its label.
std::vector<float> same_label_share(const Neighbours& neighbours, const std::vector<Index>& label);

}  // namespace velosplit
