#include "pseudotime/polyline.hpp"

#include "pseudotime/clusters.hpp"

namespace velosplit {

Polyline::Polyline(const Points& vertices, float reach_before, float reach_after)
    : segments_(vertices.cells() - 1),
      runs_(divide_up(segments_, lane_count),
            {std::vector<Lanes>(vertices.dimensions), std::vector<Lanes>(vertices.dimensions)}) {
  for (Index segment = 0; segment < segments_; ++segment) {
    Run& run = runs_[segment / lane_count];
    const Index lane = segment % lane_count;
    const float* from = vertices[segment];
    const float* to = vertices[segment + 1];
    const float length = std::sqrt(squared_distance(from, to, vertices.dimensions));
    for (Index axis = 0; axis < vertices.dimensions; ++axis) {
      run.start[axis][lane] = from[axis];
      run.direction[axis][lane] = length > 0 ? (to[axis] - from[axis]) / length : 0;
    }
    run.least[lane] = segment == 0 ? -reach_before : 0;
    run.most[lane] = length + (segment + 1 == segments_ ? reach_after : 0);
    length_to_.push_back(length_to_.back() + length);
  }
}

VELOSPLIT_KERNEL Projection Polyline::project(const float* point, Index first, Index end) const {
  Projection nearest;
  for (Index at = first / lane_count; at * lane_count < end; ++at) {
    const Run& run = runs_[at];
    Lanes squared{};
    Lanes free{};
    for (std::size_t axis = 0; axis < run.start.size(); ++axis) {
      const Lanes gap = point[axis] - run.start[axis];
      squared += gap * gap;
      free += gap * run.direction[axis];
    }
    const Lanes along = max(run.least, free < run.most ? free : run.most);
    squared += along * (along - 2 * free);
    for (Index segment = std::max(first, at * lane_count); segment < std::min(end, (at + 1) * lane_count); ++segment) {
      const Index lane = segment % lane_count;
      if (squared[lane] < nearest.squared_distance) nearest = {length_to_[segment] + along[lane], squared[lane]};
    }
  }
  return nearest;
}

}  // namespace velosplit
