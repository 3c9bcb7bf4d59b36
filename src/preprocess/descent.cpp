#include "preprocess/descent.hpp"

#include <bit>

#include "preprocess/graph.hpp"
#include "preprocess/tree_order.hpp"
#include "stats/matrix.hpp"
#include "stats/random.hpp"

namespace velosplit {
namespace {

constexpr Index trees = 3;
constexpr Index most_rounds = 12;
/// Short lists get stuck, so they are lengthened while the search lasts.
constexpr Index shortest_list = 24;

/// Orders the cells so that each run of `leaf` lies together, by halving along lines between random pairs.
void arrange(const Matrix& points, std::span<Index> all, Index leaf, Random& random) {
  for (std::size_t size = leaf * std::bit_ceil(all.size() / leaf + 1); size > leaf; size /= 2) {
    for (std::size_t first = 0; first + size / 2 < all.size(); first += size) {
      const std::span cells = all.subspan(first, std::min(size, all.size() - first));
      const std::span from = points.row(cells[random.below(static_cast<Index>(cells.size()))]);
      const std::span to = points.row(cells[random.below(static_cast<Index>(cells.size()))]);
      std::vector<std::pair<float, Index>> along;
      for (const Index cell : cells) {
        Float4 sum{};
        for (Index four = 0; four < points.fours(); ++four) sum += points.row(cell)[four] * (to[four] - from[four]);
        along.emplace_back(total(sum), cell);
      }
      std::ranges::nth_element(along, along.begin() + static_cast<std::ptrdiff_t>(size / 2));
      std::ranges::transform(along, cells.begin(), [](const auto& placed) { return placed.second; });
    }
  }
}

/// Every cell's best candidates so far, nearest first.
class Descent {
 public:
  Descent(const Matrix& points, Index length)
      : points_(points),
        length_(length),
        lists_(std::size_t{points.rows()} * length, {infinity, points.rows(), 0}),
        reach_(points.rows(), infinity),
        tried_by_(points.rows() + 1, points.rows()) {}

  /// Compares each cell with the next few in an order.
  void link_along(const std::vector<Index>& order) {
    for (Index at = 0; at < order.size(); ++at) {
      const auto following = std::span(order).subspan(at + 1);
      compare(order[at], following.first(std::min<std::size_t>(length_, following.size())));
    }
  }

  /// Tries each cell's neighbours' neighbours, where either link is new. Returns how many entries changed.
  std::size_t improve() {
    const Sparse<std::uint8_t> links = both_ways();
    ++round_;
    changes_ = 0;
    std::vector<Index> candidates(std::size_t{4} * length_ * length_ + 1);
    for (Index cell = 0; cell < points_.rows(); ++cell)
      compare(cell, std::span(candidates).first(gather(links, cell, candidates.data())));
    return changes_;
  }

  [[nodiscard]] std::pair<Index, float> entry(Index cell, Index rank) const {
    const Entry& found = lists_[std::size_t{cell} * length_ + rank];
    return {found.cell, std::sqrt(found.squared)};
  }

 private:
  struct Entry {
    float squared;
    Index cell : 24;
    Index round : 8;
  };

  [[nodiscard]] std::span<Entry> list(Index cell) { return {&lists_[std::size_t{cell} * length_], length_}; }

  /// Each cell's neighbours, and as many again of those that only list it. A value says whether the link is new.
  Sparse<std::uint8_t> both_ways() {
    Sparse<std::uint8_t> forward{.width = points_.rows()};
    for (Index cell = 0; cell < points_.rows(); ++cell) {
      for (const Entry& entry : list(cell)) forward.push(entry.cell, entry.round == round_ ? 1 : 0);
      forward.end_list();
    }
    const Sparse<std::uint8_t> backward = transpose(forward);
    Sparse<std::uint8_t> both{.width = points_.rows()};
    for (Index cell = 0; cell < points_.rows(); ++cell) {
      const auto add = [&](Index other, std::uint8_t is_new) {
        if (tried_by_[other] == cell || both.index.size() - both.start.back() == 2 * length_) return;
        tried_by_[other] = cell;
        both.push(other, is_new);
      };
      forward.each(cell, add);
      backward.each(cell, add);
      both.end_list();
    }
    std::ranges::fill(tried_by_, points_.rows());
    return both;
  }

  /// A pair is compared once, by its earlier cell, and offered to both.
  VELOSPLIT_KERNEL Index gather(const Sparse<std::uint8_t>& links, Index cell, Index* candidates) {
    Index* tried_by = tried_by_.data();
    for (const Entry& entry : list(cell)) tried_by[entry.cell] = cell;
    Index count = 0;
    links.each(cell, [&](Index neighbour, std::uint8_t first_is_new) {
      links.each(neighbour, [&](Index other, std::uint8_t second_is_new) {
        const Index wanted = (first_is_new | second_is_new) & static_cast<Index>(other > cell);
        const Index before = tried_by[other];
        candidates[count] = other;
        count += wanted & static_cast<Index>(before != cell);
        tried_by[other] = wanted != 0 ? cell : before;
      });
    });
    return count;
  }

  VELOSPLIT_KERNEL void compare(Index cell, std::span<const Index> others) {
    const Index fours = points_.fours();
    const Float4* all = points_.all().data();
    const Float4* own = all + std::size_t{cell} * fours;
    for (const Index other : others) {
      const Float4* theirs = all + std::size_t{other} * fours;
      Float4 even{};
      Float4 odd{};
      for (Index four = 0; four < fours; four += 2) {
        even += (own[four] - theirs[four]) * (own[four] - theirs[four]);
        odd += (own[four + 1] - theirs[four + 1]) * (own[four + 1] - theirs[four + 1]);
      }
      const float squared = total(even + odd);
      if (squared < reach_[cell]) offer(cell, other, squared);
      if (squared < reach_[other]) offer(other, cell, squared);
    }
  }

  void offer(Index owner, Index candidate, float squared) {
    const std::span entries = list(owner);
    Index slot = length_ - 1;
    while (slot > 0 && entries[slot - 1].squared > squared) --slot;
    for (Index tied = slot; tied > 0 && entries[tied - 1].squared == squared; --tied) {
      if (entries[tied - 1].cell == candidate) return;
    }
    for (Index at = length_ - 1; at > slot; --at) entries[at] = entries[at - 1];
    entries[slot] = {squared, candidate, round_};
    reach_[owner] = entries.back().squared;
    ++changes_;
  }

  const Matrix& points_;
  Index length_;
  std::vector<Entry> lists_;
  std::vector<float> reach_;
  std::vector<Index> tried_by_;
  Index round_ = 0;
  std::size_t changes_ = 0;
};

}  // namespace

Neighbours descended_neighbours(const Points& points, Index others) {
  const Index cells = points.cells();
  const Index length = std::min(cells - 1, std::max(others, shortest_list));
  Matrix rows(cells, 8 * divide_up(points.dimensions, 8));
  for (Index cell = 0; cell < cells; ++cell) std::copy_n(points[cell], points.dimensions, rows[cell]);
  // The cells are renumbered by a first tree, so that those compared lie close in memory.
  Random random(0, Purpose::neighbours);
  const std::vector<Index> origin = tree_order(points);
  rows = rows.picked(origin);

  Descent descent(rows, length);
  std::vector<Index> order = sequence(0, cells);
  for (Index tree = 0; tree < trees; ++tree) {
    if (tree > 0) arrange(rows, order, 16, random);
    descent.link_along(order);
  }
  for (Index round = 0; round < most_rounds; ++round) {
    if (descent.improve() < std::size_t{cells} * length / 25) break;
  }

  const std::vector<Index> position = positions_in(origin);
  Neighbours result{.width = cells};
  for (Index cell = 0; cell < cells; ++cell) {
    for (Index rank = 0; rank < others; ++rank) {
      const auto [other, distance] = descent.entry(position[cell], rank);
      result.push(origin[other], distance);
    }
    result.end_list();
  }
  return result;
}

}  // namespace velosplit
