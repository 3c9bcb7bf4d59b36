#include "preprocess/batches.hpp"

#include <algorithm>

#include "base/simd.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

/// Of a cell and its neighbours in its own batch, the share that must have a mutual neighbour in the other.
constexpr float least_anchored = 0.25F;
constexpr Index most_widening = 4;

struct Batch {
  std::vector<Index> cells;
  Points points;
  Neighbours within;
  std::vector<float> gaps;  ///< From every cell of all batches to this one's nearest.

  [[nodiscard]] Index size() const { return static_cast<Index>(cells.size()); }
};

struct Candidate {
  Index rank = 0;  ///< Within its batch.
  float distance = 0;
  Index cell = 0;

  auto operator<=>(const Candidate&) const = default;
};

/// The larger batch is searched more widely, or few of its cells could be anyone's neighbour.
Neighbours nearest_in(const Batch& from, const Batch& to, Index others) {
  const Index widening = std::clamp<Index>(to.size() / from.size(), 1, most_widening);
  return nearest_among(from.points, to.points, std::min(others * widening, to.size()));
}

/// Any two batches have mutual neighbours, even a first and a last stage. Those two have a third batch between them.
bool lie_either_side(const std::vector<Batch>& all, Index first, Index second, float distance) {
  return std::ranges::any_of(all, [&](const Batch& batch) {
    return batch.size() > 0 && batch.gaps[first] > 0 && batch.gaps[second] > 0 &&
           std::hypot(batch.gaps[first], batch.gaps[second]) < distance;
  });
}

std::vector<bool> shares_state(const std::vector<Batch>& all, const Batch& own, const Batch& far,
                               const Neighbours& forward, const Neighbours& back) {
  std::vector<float> anchored(own.size());
  for (Index cell = 0; cell < own.size(); ++cell) {
    forward.each(cell, [&](Index other, float distance) {
      const auto end = back.index.begin() + back.start[other + 1];
      if (anchored[cell] == 0 && std::find(back.index.begin() + back.start[other], end, cell) != end &&
          !lie_either_side(all, own.cells[cell], far.cells[other], distance))
        anchored[cell] = 1;
    });
  }
  std::vector<bool> shares;
  for (Index cell = 0; cell < own.size(); ++cell) {
    float sum = anchored[cell];
    own.within.each(cell, [&](Index other, float) { sum += anchored[other]; });
    shares.push_back(sum >=
                     least_anchored * static_cast<float>(1 + own.within.start[cell + 1] - own.within.start[cell]));
  }
  return shares;
}

/// Distances are moved so that each batch's nearest is as near as the cell's own batch's. Otherwise the batch effect
/// would come back in the edges' weights.
void offer(std::vector<Candidate>& kept, const Batch& own, Index cell, const Batch& from, const Neighbours& found,
           Index others) {
  if (found.index.empty()) return;
  const float shift =
      own.within.index.empty() ? 0 : own.within.value[own.within.start[cell]] - found.value[found.start[cell]];
  Index rank = 0;
  found.each(cell, [&](Index other, float distance) {
    kept.push_back({rank++, std::max(0.0F, distance + shift), from.cells[other]});
  });
  std::ranges::sort(kept);
  kept.resize(std::min<std::size_t>(kept.size(), others));
}

std::vector<Batch> batches_of(const Points& points, const std::vector<Index>& of_cell, Index others) {
  std::vector<Batch> all(std::ranges::max(of_cell) + 1);
  for (Index cell = 0; cell < of_cell.size(); ++cell) all[of_cell[cell]].cells.push_back(cell);
  for (Batch& batch : all) {
    batch.points = {points.dimensions, picked_rows(points.coordinates, points.dimensions, batch.cells)};
    if (batch.size() == 0) continue;
    batch.within = nearest_neighbours(batch.points, std::min(others, batch.size() - 1));
    batch.gaps = nearest_among(points, batch.points, 1).value;
  }
  return all;
}

}  // namespace

Neighbours balanced_neighbours(const Points& points, Index others, Batches& batches) {
  const std::vector<Batch> all = batches_of(points, batches.of_cell, others);
  batches.overlap.assign(all.size(), std::vector<float>(all.size()));
  std::vector<std::vector<Candidate>> candidates(points.cells());
  const auto take = [&](Index a, Index b, const Neighbours& forward, const Neighbours& back) {
    const std::vector<bool> shares = shares_state(all, all[a], all[b], forward, back);
    for (Index cell = 0; cell < all[a].size(); ++cell) {
      if (shares[cell]) offer(candidates[all[a].cells[cell]], all[a], cell, all[b], forward, others);
    }
    batches.overlap[a][b] = static_cast<float>(std::ranges::count(shares, true)) / static_cast<float>(all[a].size());
  };
  for (Index a = 0; a < all.size(); ++a) {
    for (Index b = 0; b < a; ++b) {
      if (all[a].size() == 0 || all[b].size() == 0) continue;
      const Neighbours of_a = nearest_in(all[a], all[b], others);
      const Neighbours of_b = nearest_in(all[b], all[a], others);
      take(a, b, of_a, of_b);
      take(b, a, of_b, of_a);
    }
  }

  Neighbours result = nearest_neighbours(points, others);
  for (Index a = 0; a < all.size(); ++a) {
    Index balanced = 0;
    for (Index cell = 0; cell < all[a].size(); ++cell) {
      std::vector<Candidate>& kept = candidates[all[a].cells[cell]];
      if (kept.empty()) continue;
      offer(kept, all[a], cell, all[a], all[a].within, others);
      if (kept.size() < others) continue;
      ++balanced;
      std::ranges::stable_sort(kept, {}, &Candidate::distance);
      const Index first = result.start[all[a].cells[cell]];
      std::ranges::transform(kept, &result.index[first], &Candidate::cell);
      std::ranges::transform(kept, &result.value[first], &Candidate::distance);
    }
    batches.overlap[a][a] =
        all[a].size() > 0 ? static_cast<float>(balanced) / static_cast<float>(all[a].size()) : missing;
  }
  return result;
}

std::vector<float> same_label_share(const Neighbours& neighbours, const std::vector<Index>& label) {
  std::vector<float> share(neighbours.lists());
  for (Index cell = 0; cell < share.size(); ++cell) {
    neighbours.each(cell, [&](Index other, float) { share[cell] += static_cast<float>(label[other] == label[cell]); });
    share[cell] /= static_cast<float>(neighbours.start[cell + 1] - neighbours.start[cell]);
  }
  return share;
}

}  // namespace velosplit
