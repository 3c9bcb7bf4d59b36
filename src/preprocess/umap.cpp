#include "preprocess/umap.hpp"

#include <array>
#include <cmath>

#include "base/vector_math.hpp"
#include "stats/random.hpp"

namespace velosplit {
namespace {

constexpr int epochs = 200;
/// Four pushes are worked out side by side, and stand for the usual five to each pull.
constexpr float push_weight = 1.25F;
// Similarity is 1 / (1 + a d^(2b)). These give a minimum distance near 0.4, and a power that two square roots can take.
constexpr float a = 0.73F;
constexpr float b = 1.25F;

constexpr float longest_move = 4;

using Move = std::array<float, 2>;

/// How far a point moves towards another, at a rate of 1.
Move pull(const float* point, const float* other) {
  const Move offset{point[0] - other[0], point[1] - other[1]};
  const float squared = offset[0] * offset[0] + offset[1] * offset[1];
  const float power = a * std::sqrt(std::sqrt(squared));
  const Float4 move =
      clamp(-2 * b * power / (1 + power * squared) * Float4{offset[0], offset[1]}, -longest_move, longest_move);
  return {move[0], move[1]};
}

/// How far it moves away from four random points.
Move push(const float* point, const float* points, Index cells, Random& random) {
  std::array<const float*, 4> others{};
  for (const float*& other : others) other = points + 2 * (((random.bits() >> 32U) * cells) >> 32U);
  const Float4 x = point[0] - Float4{others[0][0], others[1][0], others[2][0], others[3][0]};
  const Float4 y = point[1] - Float4{others[0][1], others[1][1], others[2][1], others[3][1]};
  const Float4 squared = x * x + y * y;
  const Float4 gradient = 2 * b / ((0.001F + squared) * (1 + a * squared * sqrt(sqrt(squared))));
  return {total(clamp(gradient * x, -longest_move, longest_move)),
          total(clamp(gradient * y, -longest_move, longest_move))};
}

/// An edge is due in the share of epochs that its weight gives.
VELOSPLIT_KERNEL void run_epoch(const Graph& edges, float epoch, Random random, float* points) {
  const float rate = 1 - epoch / epochs;
  for (Index cell = 0; cell < edges.lists(); ++cell) {
    float* point = points + std::size_t{2} * cell;
    edges.each(cell, [&](Index other, float weight) {
      if (std::floor((epoch + 1) * weight) == std::floor(epoch * weight)) return;
      float* neighbour = points + std::size_t{2} * other;
      const Move towards = pull(point, neighbour);
      const Move away = push(point, points, edges.lists(), random);
      for (Index axis = 0; axis < 2; ++axis) {
        point[axis] += rate * (towards[axis] + push_weight * away[axis]);
        neighbour[axis] -= rate * towards[axis];
      }
    });
  }
}

}  // namespace

Points leading_plane(const Points& scores) {
  Points plane{2, {}};
  for (Index cell = 0; cell < scores.cells(); ++cell) {
    plane.coordinates.insert(plane.coordinates.end(), {scores[cell][0], scores.dimensions > 1 ? scores[cell][1] : 0});
  }
  return plane;
}

Points umap(const Points& scores, const Neighbours& neighbours, std::uint32_t seed) {
  Points map = leading_plane(scores);
  const auto [lowest, highest] = std::ranges::minmax(map.coordinates);
  for (float& value : map.coordinates) value *= highest > lowest ? 20 / (highest - lowest) : 1;
  const Graph edges = connectivities(neighbours);
  for (int epoch = 0; epoch < epochs; ++epoch) {
    run_epoch(edges, static_cast<float>(epoch), Random(seed, Purpose::umap).at(epoch), map.coordinates.data());
  }
  return map;
}

}  // namespace velosplit
