#include "velocity/dynamical/smoothing.hpp"

#include <utility>

namespace velosplit {

// A patch's neighbours fit in the fastest cache, and runs of equal lengths make the loops' ends predictable.
Smoothing::Smoothing(Graph weights) : weights_(std::move(weights)), order_(patchwise_order(weights_)) {
  constexpr std::size_t patch_cells = 512;
  const auto length = [&](Index cell) { return weights_.start[cell + 1] - weights_.start[cell]; };
  for (std::size_t first = 0; first < order_.size(); first += patch_cells)
    std::ranges::sort(std::span(order_).subspan(first, std::min(patch_cells, order_.size() - first)), {}, length);
  const std::vector<Index> position = positions_in(order_);
  members_.reserve(weights_.index.size());
  for (const Index cell : order_) weights_.each(cell, [&](Index other, float) { members_.push_back(position[other]); });
}

VELOSPLIT_KERNEL Quad Smoothing::sums(const Quad& values) const {
  Quad ordered(order_.size());
  std::ranges::transform(order_, ordered.begin(), [&](Index cell) { return values[cell]; });
  Quad result(order_.size());
  const Float4* rows = ordered.data();
  const Index* next = members_.data();
  for (const Index cell : order_) {
    Index left = weights_.start[cell + 1] - weights_.start[cell];
    Float4 sum{};
    for (; left >= 4; left -= 4, next += 4) sum += (rows[next[0]] + rows[next[1]]) + (rows[next[2]] + rows[next[3]]);
    for (; left > 0; --left) sum += rows[*next++];
    result[cell] = sum;
  }
  return result;
}

}  // namespace velosplit
