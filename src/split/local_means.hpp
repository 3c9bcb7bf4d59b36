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
    const Lanes around = sum_around(cell, counts.data());
    return max(depth_[cell] - counts[cell], splat(1)) * around / max(depth_around_[cell] - around, splat(1));
  }

  /// The same for one gene.
  [[nodiscard]] float at(Index cell, const float* counts) const {
    const float around = sum_around(cell, counts);
    return std::max(depth_[cell] - counts[cell], 1.0F) * around / std::max(depth_around_[cell] - around, 1.0F);
  }

 private:
  template <typename Value>
  Value sum_around(Index cell, const Value* counts) const {
    const Index* next = others_.index.data() + others_.start[cell];
    Index left = others_.start[cell + 1] - others_.start[cell];
    Value sum{};
    for (; left >= 4; left -= 4, next += 4)
      sum += (counts[next[0]] + counts[next[1]]) + (counts[next[2]] + counts[next[3]]);
    for (; left > 0; --left) sum += counts[*next++];
    return sum;
  }

  Graph others_;
  std::vector<float> depth_;
  std::vector<float> depth_around_;
};

}  // namespace velosplit
