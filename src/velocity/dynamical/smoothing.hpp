#pragma once

#include "preprocess/graph.hpp"
#include "stats/lanczos.hpp"

namespace velosplit {

/// A graph whose weights are equal within each list, laid out for the sums that take most of a dynamical fit.
class Smoothing {
 public:
  explicit Smoothing(Graph weights);

  [[nodiscard]] const Graph& weights() const { return weights_; }
  /// The unweighted sum over each list.
  [[nodiscard]] Quad sums(const Quad& values) const;

 private:
  Graph weights_;
  std::vector<Index> order_;    ///< Cells in patches, and within a patch by the length of their lists.
  std::vector<Index> members_;  ///< Their lists end to end, as positions in that order.
};

}  // namespace velosplit
