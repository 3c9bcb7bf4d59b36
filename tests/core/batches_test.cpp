#include "preprocess/graph.hpp"
#include "stats/summary.hpp"
#include "support.hpp"

namespace velosplit::test {
namespace {

/// Batches of 100 cells along one axis, each starting `step` further on and lying `offset` away on an axis of its own.
std::pair<Points, Batches> batched(std::uint32_t seed, float step, float offset) {
  Points points = random_points(300, 6, random_for(seed));
  Batches batches;
  for (Index cell = 0; cell < 300; ++cell) {
    const Index batch = batches.of_cell.emplace_back(cell / 100);
    points.coordinates[std::size_t{cell} * 6] = static_cast<float>(cell % 100) + step * static_cast<float>(batch);
    points.coordinates[cell * 6 + 1 + batch] += offset;
  }
  return {points, batches};
}

}  // namespace

TEST_CASE("the nearest of other points are those that a full search finds") {
  const auto seed = GENERATE(range(0U, 5U));
  const Points queries = random_points(20, 5, random_for(seed));
  const Points points = random_points(30 + 70 * seed, 5, random_for(seed + 10));
  const Neighbours found = nearest_among(queries, points, 7);
  for (Index query = 0; query < queries.cells(); ++query) {
    std::vector<Index> order = sequence(0, points.cells());
    std::ranges::sort(order, {}, [&](Index cell) {
      return average(draws(5, [&](Index axis) { return std::pow(points[cell][axis] - queries[query][axis], 2); }));
    });
    CHECK(std::ranges::equal(std::span(order).first(7), std::span(found.index).subspan(found.start[query], 7)));
  }
}

TEST_CASE("batches of the same states give a third of the neighbours each, at the cell's own state") {
  auto [points, batches] = batched(GENERATE(1U, 2U), 0, 30);
  CHECK(mean(same_label_share(nearest_neighbours(points, 15), batches.of_cell)) == 1);
  const Neighbours balanced = balanced_neighbours(points, 15, batches);
  CHECK_THAT(mean(same_label_share(balanced, batches.of_cell)), WithinAbs(1.0 / 3, 0.05));
  for (Index cell = 0; cell < 300; ++cell)
    balanced.each(cell, [&](Index other, float) { REQUIRE(std::abs(points[cell][0] - points[other][0]) < 25); });
}

TEST_CASE("batches that are stages are joined only where they meet") {
  auto [points, batches] = batched(GENERATE(1U, 2U), 95, 3);
  const Neighbours balanced = balanced_neighbours(points, 15, batches);
  CHECK(batches.overlap[0][2] == 0);
  CHECK(batches.overlap[0][1] > 0);
  CHECK(batches.overlap[0][1] < 0.3);
  for (Index cell = 0; cell < 300; ++cell)
    balanced.each(cell, [&](Index other, float) { REQUIRE(std::abs(points[cell][0] - points[other][0]) < 30); });
}

}  // namespace velosplit::test
