#pragma once

#include "base/simd.hpp"
#include "preprocess/pca.hpp"

namespace velosplit {

struct Projection {
  float along = 0;  ///< Length from the first vertex; negative before it.
  float squared_distance = infinity;
};

/// Straight segments through some points. Either end may reach on past its vertex, so that the cells there do not tie.
class Polyline {
 public:
  /// The reaches are lengths.
  Polyline(const Points& vertices, float reach_before, float reach_after);

  [[nodiscard]] Projection project(const float* point) const { return project(point, 0, segments_); }
  /// Onto the nearest of the segments from `first` up to `end`.
  [[nodiscard]] Projection project(const float* point, Index first, Index end) const;

 private:
  /// Sixteen segments.
  struct Run {
    std::vector<Lanes> start;      ///< One for each axis.
    std::vector<Lanes> direction;  ///< Of length 1.
    Lanes least{};
    Lanes most{};
  };

  Index segments_;
  std::vector<float> length_to_{0};
  std::vector<Run> runs_;
};

}  // namespace velosplit
