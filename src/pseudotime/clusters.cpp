#include "pseudotime/clusters.hpp"

#include <cmath>

#include <utility>

#include "base/simd.hpp"
#include "stats/random.hpp"

namespace velosplit {
namespace {

constexpr Index starts = 5;
constexpr int most_rounds = 50;

/// Moves each cell to its nearest centre, and returns the sum of squared distances.
VELOSPLIT_KERNEL double assign(const Points& scores, const Points& centres, Nodes& nodes) {
  double sum = 0;
  for (Index cell = 0; cell < scores.cells(); ++cell) {
    float nearest = infinity;
    for (Index node = 0; node < centres.cells(); ++node) {
      const float squared = squared_distance(scores[cell], centres[node], scores.dimensions);
      if (!(squared < nearest)) continue;
      nearest = squared;
      nodes.of_cell[cell] = node;
    }
    sum += nearest;
  }
  return sum;
}

double settle(const Points& scores, Nodes& nodes) {
  double sum = HUGE_VAL;
  for (int round = 0; round < most_rounds; ++round) {
    const double before = std::exchange(sum, assign(scores, centres_of(scores, nodes), nodes));
    if (sum > before * (1 - 1e-5)) break;
  }
  return sum;
}

/// k-means++: each centre is a cell drawn with a chance that grows with its distance from the earlier ones.
Points spread_centres(const Points& scores, Index clusters, Random random) {
  Points centres{scores.dimensions, {}};
  std::vector<double> nearest(scores.cells(), HUGE_VAL);
  for (Index chosen = random.below(scores.cells()); centres.cells() < clusters;) {
    centres.coordinates.insert(centres.coordinates.end(), scores[chosen], scores[chosen] + scores.dimensions);
    for (Index cell = 0; cell < scores.cells(); ++cell)
      nearest[cell] =
          std::min<double>(nearest[cell], squared_distance(scores[cell], scores[chosen], scores.dimensions));
    double left = random.uniform() * std::accumulate(nearest.begin(), nearest.end(), 0.0);
    for (chosen = 0; chosen + 1 < scores.cells() && left > nearest[chosen]; ++chosen) left -= nearest[chosen];
  }
  return centres;
}

Nodes numbered_along_first_axis(const Points& scores, Nodes nodes) {
  const Points centres = centres_of(scores, nodes);
  std::vector<Index> order = sequence(0, nodes.count);
  std::erase_if(order, [&](Index node) { return std::isnan(centres[node][0]); });
  std::ranges::stable_sort(order, {}, [&](Index node) { return centres[node][0]; });
  for (Index& node : nodes.of_cell) node = static_cast<Index>(std::ranges::find(order, node) - order.begin());
  nodes.count = static_cast<Index>(order.size());
  return nodes;
}

}  // namespace

float squared_distance(const float* a, const float* b, Index dimensions) {
  Float4 sums{};
  Index axis = 0;
  for (; axis + 4 <= dimensions; axis += 4) {
    const Float4 gap =
        Float4{a[axis], a[axis + 1], a[axis + 2], a[axis + 3]} - Float4{b[axis], b[axis + 1], b[axis + 2], b[axis + 3]};
    sums += gap * gap;
  }
  for (; axis < dimensions; ++axis) sums[0] += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return total(sums);
}

Points centres_of(const Points& scores, const Nodes& nodes) {
  const Index axes = scores.dimensions;
  std::vector<double> sums(std::size_t{nodes.count} * axes);
  std::vector<double> members(nodes.count);
  for (Index cell = 0; cell < scores.cells(); ++cell) {
    const Index node = nodes.of_cell[cell];
    if (node >= nodes.count) continue;
    ++members[node];
    for (Index axis = 0; axis < axes; ++axis) sums[node * axes + axis] += scores[cell][axis];
  }
  Points centres{axes, std::vector(sums.size(), missing)};
  for (Index at = 0; at < sums.size(); ++at) {
    if (members[at / axes] > 0) centres.coordinates[at] = static_cast<float>(sums[at] / members[at / axes]);
  }
  return centres;
}

Nodes k_means(const Points& scores, Index clusters, std::uint32_t seed) {
  Nodes best;
  double least = HUGE_VAL;
  for (Index start = 0; start < starts; ++start) {
    Nodes nodes{std::vector<Index>(scores.cells()), clusters};
    assign(scores, spread_centres(scores, clusters, Random(seed, Purpose::clusters).at(start)), nodes);
    const double sum = settle(scores, nodes);
    if (sum < least) best = std::move(nodes);
    least = std::min(least, sum);
  }
  return numbered_along_first_axis(scores, std::move(best));
}

Nodes by_nearest_centre(const Points& scores, Nodes nodes) {
  assign(scores, centres_of(scores, nodes), nodes);
  return nodes;
}

Nodes reclustered(const Points& scores, Nodes start) {
  settle(scores, start);
  return start;
}

std::vector<Index> cells_around(const Points& scores, Index cell) {
  std::vector<float> squared(scores.cells());
  for (Index other = 0; other < squared.size(); ++other)
    squared[other] = other == cell ? -1 : squared_distance(scores[cell], scores[other], scores.dimensions);
  std::vector<Index> order = sequence(0, scores.cells());
  std::ranges::stable_sort(order, {}, [&](Index other) { return squared[other]; });
  return order;
}

}  // namespace velosplit
