#include "preprocess/graph.hpp"

#include <cmath>

namespace velosplit {
namespace {

/// w + w' - w w', which is 1 wherever either direction has weight 1.
Graph fuzzy_union(const Graph& directed) {
  const Graph reversed = transpose(directed);
  Graph result{.width = directed.width};
  result.index.reserve(2 * directed.index.size());
  result.value.reserve(result.index.capacity());
  std::vector<Index> slot(directed.width);
  for (Index cell = 0; cell < directed.lists(); ++cell) {
    directed.each(cell, [&](Index other, float weight) {
      result.push(other, weight);
      slot[other] = static_cast<Index>(result.index.size());
    });
    reversed.each(cell, [&](Index other, float weight) {
      if (slot[other] <= result.start.back()) {
        result.push(other, weight);
      } else {
        float& forward = result.value[slot[other] - 1];
        forward = (forward + weight) - forward * weight;
      }
    });
    result.end_list();
  }
  return result;
}

/// Turns one cell's distances into exp(-(d - nearest) / sigma), with sigma such that they sum to log2(k).
VELOSPLIT_KERNEL void to_memberships(std::span<float> distances) {
  float nearest = 0;
  float mean_distance = 0;
  for (const float distance : distances) {
    if (nearest == 0) nearest = distance;
    mean_distance += distance / static_cast<float>(distances.size() + 1);
  }
  for (float& distance : distances) distance = std::max(0.0F, distance - nearest);

  // The sum is convex and falling in 1 / sigma, so Newton's steps from zero rise to the root without overshooting.
  const float target = std::log2(static_cast<float>(distances.size() + 1));
  const float highest_rate = mean_distance > 0 ? 1e3F / mean_distance : 0;
  float rate = 0;
  for (int step = 0; step < 64 && rate < highest_rate; ++step) {
    float excess = -target;
    float slope = 0;
    for (const float gap : distances) {
      const float weight = std::exp(-gap * rate);
      excess += weight;
      slope += gap * weight;
    }
    if (excess < 1e-4F || slope == 0) break;
    rate = std::min(highest_rate, rate + excess / slope);
  }
  for (float& gap : distances) gap = std::exp(-gap * rate);
}

}  // namespace

Graph connectivities(const Neighbours& neighbours) {
  Graph directed = neighbours;
  for (Index cell = 0; cell < directed.lists(); ++cell) {
    to_memberships(
        std::span(directed.value).subspan(directed.start[cell], directed.start[cell + 1] - directed.start[cell]));
  }
  return fuzzy_union(directed);
}

Graph neighbourhoods(const Neighbours& neighbours) {
  const Graph reversed = transpose(neighbours);
  const Index cells = neighbours.lists();
  Graph result{cells, {0}, std::vector<Index>(2 * neighbours.index.size() + cells + 1)};
  std::vector<Index> listed_by(cells, cells);
  Index* next = result.index.data();
  for (Index cell = 0; cell < cells; ++cell) {
    *next++ = cell;
    neighbours.each(cell, [&](Index other, float) { listed_by[*next++ = other] = cell; });
    reversed.each(cell, [&](Index other, float) {
      *next = other;
      next += static_cast<Index>(listed_by[other] != cell);
    });
    result.start.push_back(static_cast<Index>(next - result.index.data()));
  }
  result.index.resize(result.start.back());
  result.value.assign(result.start.back(), 1);
  return result;
}

// Grows a patch over each connected part, always by the cell with the most links into the patch.
std::vector<Index> patchwise_order(const Graph& graph) {
  constexpr Index most_links = 63;
  std::vector<Index> order;
  std::vector<std::uint8_t> placed(graph.lists());
  std::vector<std::uint8_t> links(graph.lists());
  std::vector<std::vector<Index>> by_links(most_links + 1);
  for (Index seed = 0; seed < graph.lists(); ++seed) {
    if (placed[seed] != 0) continue;
    by_links[1].push_back(seed);
    for (Index top = 1; top > 0;) {
      if (by_links[top].empty()) {
        --top;
        continue;
      }
      const Index cell = by_links[top].back();
      by_links[top].pop_back();
      if (placed[cell] != 0) continue;
      placed[cell] = 1;
      order.push_back(cell);
      graph.each(cell, [&](Index other, float) {
        if (placed[other] != 0 || links[other] == most_links) return;
        by_links[++links[other]].push_back(other);
        top = std::max<Index>(top, links[other]);
      });
    }
  }
  return order;
}

std::vector<Index> positions_in(const std::vector<Index>& order) {
  std::vector<Index> position(order.size());
  for (Index at = 0; at < order.size(); ++at) position[order[at]] = at;
  return position;
}

std::vector<float> smooth(const Graph& weights, std::span<const float> values) {
  std::vector<float> result(weights.lists());
  for (Index cell = 0; cell < weights.lists(); ++cell) {
    weights.each(cell, [&](Index other, float weight) { result[cell] += weight * values[other]; });
  }
  return result;
}

}  // namespace velosplit
