#pragma once

#include "preprocess/graph.hpp"

namespace velosplit {

/// Averages over each cell's neighbourhood, counting a cell as often as it was drawn.
class Smoother {
 public:
  /// Every cell is drawn once.
  explicit Smoother(const Graph& neighbourhoods);
  /// Of a smoother in which every cell is drawn once.
  [[nodiscard]] Smoother resampled(std::span<const float> draws) const;

  [[nodiscard]] Index cells() const { return static_cast<Index>(order_.size()); }
  /// Whether the cell's neighbourhood has no drawn cell. Its mean is then 0.
  [[nodiscard]] bool is_empty(Index cell) const { return by_total_[cell] == 0; }

  /// With `drawn_only`, the other cells are left at 0.
  [[nodiscard]] Panel operator()(const Panel& values, bool drawn_only = false) const;
  /// The same as a graph. A cell drawn twice is listed twice, so the weights within a list are equal.
  [[nodiscard]] Graph weights() const;

 private:
  Smoother() = default;
  [[nodiscard]] Panel means(const Panel& weighted, bool drawn_only) const;

  /// Lists, members and draws go by position in a patchwise order, so that neighbours lie close in memory.
  std::vector<Index> order_;
  std::vector<Index> start_;
  std::vector<Index> members_;
  std::vector<float> draws_;  ///< Empty if all are 1.
  std::vector<float> by_total_;
};

}  // namespace velosplit
