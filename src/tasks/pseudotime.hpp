// Ordering the cells, and comparing orders.
#pragma once

#include "pseudotime/ordering.hpp"
#include "pseudotime/stability.hpp"
#include "tasks/fit.hpp"

namespace velosplit::tasks {

/// Only some trajectories and roots need a fit.
inline Ordering order_cells(const Preprocessed& preprocessed, const OrderingOptions& options,
                            const std::optional<Directed>& fit) {
  return velosplit::order_cells(preprocessed.scores, preprocessed.neighbours, fit ? fit->graph() : Graph(), options);
}

/// Each refit against the reference, and the intervals that the refits give together.
struct Reranked {
  std::vector<RankAgreement> refits;
  RankIntervals intervals;
};

/// Ranks some cells again, among themselves. Only the intervals keep the ranks.
inline Reranked reranked(const std::vector<float>& time, std::vector<std::vector<float>> ranks) {
  Reranked result;
  for (std::vector<float>& rank : ranks) {
    result.refits.push_back(compare_orderings(time, rank));
    rank = std::exchange(result.refits.back().rank, {});
  }
  result.intervals = rank_intervals(ranks, static_cast<Index>(time.size()));
  return result;
}

}  // namespace velosplit::tasks
