#include "velocity/arrows.hpp"

#include <cmath>

#include "stats/summary.hpp"
#include "velocity/velocity_graph.hpp"

namespace velosplit {
namespace {

constexpr int steps_across = 36;
/// In grid steps.
constexpr float kernel_width = 0.6F;

}  // namespace

float signed_weight(float correlation) {
  return std::copysign(std::exp(transition_sharpness * std::abs(correlation)) - 1, correlation);
}

std::vector<float> self_scores(const Graph& graph) {
  std::vector<float> best(graph.lists());
  for (Index cell = 0; cell < graph.lists(); ++cell) {
    graph.each(cell, [&](Index, float correlation) { best[cell] = std::max(best[cell], correlation); });
  }
  const float typical_best = quantile(best, 0.98);
  for (float& score : best) score = std::clamp(typical_best - score, 0.0F, 1.0F);
  return best;
}

Points embedded_arrows(const Graph& velocity_graph, const Points& map) {
  const std::vector<float> self = self_scores(velocity_graph);
  Points arrows{2, {}};
  for (Index cell = 0; cell < velocity_graph.lists(); ++cell) {
    float scale = signed_weight(self[cell]);
    float weight_sum = 0;
    float edges = 0;
    Float4 weighted{};
    Float4 unweighted{};
    velocity_graph.each(cell, [&](Index other, float correlation) {
      const Float4 offset{map[other][0] - map[cell][0], map[other][1] - map[cell][1]};
      const float length = std::sqrt(total(offset * offset));
      const Float4 unit = length > 0 ? offset / length : Float4{};
      const float weight = signed_weight(correlation);
      scale += std::abs(weight);
      weight_sum += weight;
      ++edges;
      weighted += weight * unit;
      unweighted += unit;
    });
    const Float4 arrow = edges > 0 && scale > 0 ? (weighted - weight_sum / edges * unweighted) / scale : Float4{};
    arrows.coordinates.insert(arrows.coordinates.end(), {arrow[0], arrow[1]});
  }
  return arrows;
}

ArrowGrid arrow_grid(const Points& map, const Points& arrows) {
  Float4 low{map[0][0], map[0][1]};
  Float4 high = low;
  for (Index cell = 0; cell < map.cells(); ++cell) {
    const Float4 point{map[cell][0], map[cell][1]};
    low = point < low ? point : low;
    high = point > high ? point : high;
  }
  const Float4 extent = high - low;
  const float longest = std::max<float>(extent[0], extent[1]);
  const float step = longest > 0 ? longest / steps_across : 1;
  // Two spare nodes on each side take the kernel's tails.
  ArrowGrid grid{low[0] - 2 * step,
                 low[1] - 2 * step,
                 step,
                 static_cast<Index>(extent[0] / step) + 6,
                 static_cast<Index>(extent[1] / step) + 6,
                 {},
                 {}};

  std::vector<Float4> sums(std::size_t{grid.columns} * grid.rows);
  for (Index cell = 0; cell < map.cells(); ++cell) {
    const float x = (map[cell][0] - low[0]) / step + 2;
    const float y = (map[cell][1] - low[1]) / step + 2;
    for (auto row = static_cast<Index>(y) - 1; row <= static_cast<Index>(y) + 2; ++row) {
      for (auto column = static_cast<Index>(x) - 1; column <= static_cast<Index>(x) + 2; ++column) {
        const Float4 offset{x - static_cast<float>(column), y - static_cast<float>(row)};
        const float squared = total(offset * offset);
        const float weight = std::exp(-squared / (2 * kernel_width * kernel_width));
        const float is_close = squared < kernel_width * kernel_width ? 1 : 0;
        sums[row * grid.columns + column] += weight * Float4{arrows[cell][0], arrows[cell][1], 1, is_close};
      }
    }
  }
  const float least_weight = std::max(0.5F, static_cast<float>(map.cells()) / 4000);
  for (const Float4 sum : sums) {
    const bool among_cells = sum[2] >= least_weight && sum[3] > 0;
    grid.dx.push_back(among_cells ? sum[0] / sum[2] : missing);
    grid.dy.push_back(among_cells ? sum[1] / sum[2] : missing);
  }
  return grid;
}

}  // namespace velosplit
