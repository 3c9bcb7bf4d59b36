#include "preprocess/umap.hpp"

#include <cmath>

#include "stats/random.hpp"

namespace velosplit {
namespace {

constexpr int epochs = 200;
constexpr int pushes_per_pull = 5;
// Similarity is 1 / (1 + a d^(2b)). These give a minimum distance near 0.4, and a power that two square roots can take.
constexpr float a = 0.73F;
constexpr float b = 1.25F;

struct Offset {
  float x = 0;
  float y = 0;

  Offset(const float* from, const float* to) : x(from[0] - to[0]), y(from[1] - to[1]) {}

  [[nodiscard]] float squared() const { return x * x + y * y; }

  void move(float* point, float gradient, float rate) const {
    point[0] += rate * std::clamp(gradient * x, -4.0F, 4.0F);
    point[1] += rate * std::clamp(gradient * y, -4.0F, 4.0F);
  }
};

void pull(float* point, float* other, float rate) {
  const Offset offset(point, other);
  const float power = a * std::sqrt(std::sqrt(offset.squared()));
  const float gradient = -2 * b * power / (1 + power * offset.squared());
  offset.move(point, gradient, rate);
  offset.move(other, gradient, -rate);
}

void push(float* point, const float* other, float rate) {
  const Offset offset(point, other);
  const float squared = offset.squared();
  offset.move(point, 2 * b / ((0.001F + squared) * (1 + a * squared * std::sqrt(std::sqrt(squared)))), rate);
}

/// An edge is due in the share of epochs that its weight gives.
VELOSPLIT_KERNEL void run_epoch(const Graph& edges, float epoch, Random random, float* points) {
  const float rate = 1 - epoch / epochs;
  for (Index cell = 0; cell < edges.lists(); ++cell) {
    float* point = points + std::size_t{2} * cell;
    edges.each(cell, [&](Index other, float weight) {
      if (std::floor((epoch + 1) * weight) == std::floor(epoch * weight)) return;
      pull(point, points + std::size_t{2} * other, rate);
      for (int turn = 0; turn < pushes_per_pull; ++turn)
        push(point, points + std::size_t{2} * random.below(edges.lists()), rate);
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
