#pragma once

#include "counts/counts.hpp"
#include "preprocess/graph.hpp"

namespace velosplit {

/// Predicts each cell's count from its neighbours alone, so that the prediction shares no noise with the count.
class LocalMeans {
 public:
  /// `depth` is each cell's total in the layer.
  LocalMeans(const Neighbours& neighbours, const std::vector<float>& depth);

  /// The neighbours' pooled rate for the gene, times the cell's depth. Depths leave the gene itself out.
  [[nodiscard]] Lanes at(Index cell, const Panel& counts) const {
    const Lanes around = smooth_cell(others_, cell, counts);
    return max(depth_[cell] - counts[cell], splat(1)) * around / max(depth_around_[cell] - around, splat(1));
  }

 private:
  Graph others_;
  std::vector<float> depth_;
  std::vector<float> depth_around_;
};

}  // namespace velosplit
