#include "preprocess/graph.hpp"

#include <cmath>

namespace velosplit {
namespace {

/// w + w' - w w', which is 1 wherever either direction has weight 1.
Graph fuzzy_union(const Graph& directed, bool with_self) {
  const Graph reversed = transpose(directed);
  Graph result{.width = directed.width};
  result.index.reserve(2 * directed.index.size() + directed.width);
  result.value.reserve(result.index.capacity());
  std::vector<Index> slot(directed.width);
  for (Index cell = 0; cell < directed.lists(); ++cell) {
    if (with_self) result.push(cell, 1);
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
  return fuzzy_union(directed, false);
}

Graph neighbourhoods(const Neighbours& neighbours) {
  Graph directed = neighbours;
  std::ranges::fill(directed.value, 1.0F);
  return fuzzy_union(directed, true);
}

std::vector<float> smooth(const Graph& weights, std::span<const float> values) {
  std::vector<float> result(weights.lists());
  for (Index cell = 0; cell < weights.lists(); ++cell) {
    weights.each(cell, [&](Index other, float weight) { result[cell] += weight * values[other]; });
  }
  return result;
}

}  // namespace velosplit
