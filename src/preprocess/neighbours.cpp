#include "preprocess/neighbours.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/simd.hpp"
#include "preprocess/descent.hpp"
#include "preprocess/tree_order.hpp"

namespace velosplit {
namespace {

/// The best candidates so far, in order. A key holds a squared distance's bits above the cell's index.
class Shortlist {
 public:
  explicit Shortlist(Index size) : keys_(size, key(infinity, 0)) {}

  [[nodiscard]] float reach() const { return squared_distance(keys_.back()); }

  void offer(float squared, Index cell) {
    const std::uint64_t offered = key(squared, cell);
    if (offered >= keys_.back()) return;
    std::uint64_t* slot = &keys_.back();
    for (const std::uint64_t* front = keys_.data(); slot != front && slot[-1] > offered; --slot) *slot = slot[-1];
    *slot = offered;
  }

  void write(Index* cells, float* distances) const {
    for (const std::uint64_t kept : keys_) {
      *cells++ = static_cast<Index>(kept);
      *distances++ = std::sqrt(squared_distance(kept));
    }
  }

 private:
  static std::uint64_t key(float squared, Index cell) {
    return (std::uint64_t{std::bit_cast<std::uint32_t>(squared)} << 32U) | cell;
  }
  static float squared_distance(std::uint64_t key) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32U));
  }

  std::vector<std::uint64_t> keys_;
};

/// A k-d tree's leaves, 16 cells each. A leaf whose box, on the leading axes, is out of reach is never opened.
class Leaves {
 public:
  explicit Leaves(const Points& points)
      : points_(points),
        boxed_(std::min(points.dimensions, split_axes)),
        order_(tree_order(points)),
        count_(divide_up(points.cells(), lane_count)),
        coordinates_(std::size_t{count_} * points.dimensions, splat(infinity)),
        low_(std::size_t{divide_up(count_, lane_count)} * boxed_, splat(infinity)),
        high_(low_.size(), splat(-infinity)) {
    for (Index at = 0; at < order_.size(); ++at) {
      const Index leaf = at / lane_count;
      const float* point = points[order_[at]];
      for (Index axis = 0; axis < points.dimensions; ++axis) {
        coordinates_[leaf * points.dimensions + axis][at % lane_count] = point[axis];
      }
      for (Index axis = 0; axis < boxed_; ++axis) {
        const Index box = leaf / lane_count * boxed_ + axis;
        const Index lane = leaf % lane_count;
        low_[box][lane] = std::min<float>(low_[box][lane], point[axis]);
        high_[box][lane] = std::max<float>(high_[box][lane], point[axis]);
      }
    }
  }

  [[nodiscard]] Index cell(Index position) const { return order_[position]; }

  /// Works outwards from one leaf, which should be near, so that the reach shrinks early. `query` is never offered.
  VELOSPLIT_KERNEL void search(const float* point, Index query, Index own_leaf, Shortlist& shortlist) const {
    const Index own_branch = own_leaf / lane_count;
    const Index branches = divide_up(count_, lane_count);
    for (Index step = 0; step < std::bit_ceil(branches); ++step) {
      const Index branch = own_branch ^ step;
      if (branch >= branches) continue;
      const Lanes bounds = box_distances(point, branch);
      for (Index turn = 0; turn < lane_count; ++turn) {
        const Index lane = (own_leaf ^ turn) % lane_count;
        const Index leaf = branch * lane_count + lane;
        if (leaf < count_ && bounds[lane] <= shortlist.reach()) open(point, query, leaf, shortlist);
      }
    }
  }

 private:
  [[nodiscard]] Lanes box_distances(const float* point, Index branch) const {
    Lanes squared{};
    for (Index axis = 0; axis < boxed_; ++axis) {
      const Index box = branch * boxed_ + axis;
      const Lanes gap = max(max(low_[box] - point[axis], point[axis] - high_[box]), Lanes{});
      squared += gap * gap;
    }
    return squared;
  }

  void open(const float* point, Index query, Index leaf, Shortlist& shortlist) const {
    const Lanes* axes = &coordinates_[std::size_t{leaf} * points_.dimensions];
    Lanes squared{};
    for (Index axis = 0; axis < points_.dimensions; ++axis) {
      const Lanes gap = axes[axis] - point[axis];
      squared += gap * gap;
    }
    const auto quarters = __builtin_bit_cast(std::array<Float4, 4>, squared);
    for (Index quarter = 0; quarter < 4; ++quarter) {
      if (!any(quarters[quarter] <= shortlist.reach())) continue;
      for (Index lane = 0; lane < 4; ++lane) {
        const Index position = leaf * lane_count + quarter * 4 + lane;
        if (position < order_.size() && order_[position] != query)
          shortlist.offer(quarters[quarter][lane], order_[position]);
      }
    }
  }

  const Points& points_;
  Index boxed_;
  std::vector<Index> order_;
  Index count_;
  std::vector<Lanes> coordinates_;
  std::vector<Lanes> low_;
  std::vector<Lanes> high_;
};

Neighbours blank_lists(Index lists, Index length, Index width) {
  const std::size_t entries = std::size_t{lists} * length;
  Neighbours result{width, {0}, std::vector<Index>(entries), std::vector<float>(entries)};
  for (Index list = 1; list <= lists; ++list) result.start.push_back(list * length);
  return result;
}

}  // namespace

Neighbours nearest_neighbours(const Points& points, Index others) {
  if (points.cells() > large_data_cells) return descended_neighbours(points, others);
  Neighbours result = blank_lists(points.cells(), others, points.cells());
  if (others == 0) return result;
  const Leaves leaves(points);
  for (Index position = 0; position < points.cells(); ++position) {
    const Index cell = leaves.cell(position);
    Shortlist shortlist(others);
    leaves.search(points[cell], cell, position / lane_count, shortlist);
    shortlist.write(&result.index[result.start[cell]], &result.value[result.start[cell]]);
  }
  return result;
}

Neighbours nearest_among(const Points& queries, const Points& points, Index count) {
  Neighbours result = blank_lists(queries.cells(), count, points.cells());
  const Leaves leaves(points);
  for (Index query = 0; query < queries.cells(); ++query) {
    Shortlist shortlist(count);
    leaves.search(queries[query], points.cells(), 0, shortlist);
    shortlist.write(&result.index[result.start[query]], &result.value[result.start[query]]);
  }
  return result;
}

}  // namespace velosplit
