#include "preprocess/graph.hpp"
#include "stats/summary.hpp"
#include "support.hpp"
#include "velocity/flow.hpp"
#include "velocity/velocity_graph.hpp"

namespace velosplit::test {
namespace {

/// Cells evenly along a line in gene space, all moving along it. The first half is group 0.
struct Stream {
  static constexpr Index cells = 120;
  // With few genes, random signs too often match the true ones in those that matter.
  static constexpr Index genes = 61;
  Velocities velocities{.genes = sequence(0, genes)};
  Neighbours neighbours;
  std::vector<Index> group;

  Stream(std::uint32_t seed, double signal) {
    Random random = random_for(seed);
    Points points{genes, std::vector<float>(std::size_t{cells} * genes)};
    for (Index gene = 0; gene < genes; ++gene) {
      const double slope = random.normal();
      for (Index cell = 0; cell < cells; ++cell) {
        velocities.ms.push_back(static_cast<float>(slope * cell / 20 + 0.3 * random.normal()));
        velocities.values.push_back(static_cast<float>(signal * slope + random.normal()));
        points.coordinates[cell * genes + gene] = velocities.ms.back();
      }
    }
    neighbours = nearest_neighbours(points, 15);
    for (Index cell = 0; cell < cells; ++cell) group.push_back(cell < cells / 2 ? 0 : 1);
  }

  [[nodiscard]] std::vector<Boundary> flows() const {
    return boundary_flows(velocities, neighbours, *make_method({"steady-state"}), group, 2, 0);
  }

  /// The chance of a step to the other group, with the velocities times `sign`.
  [[nodiscard]] double crossing(Index cell, double sign) const {
    double across = 0;
    double all = 0;
    neighbourhoods(neighbours).each(cell, [&](Index other, float) {
      if (other == cell) return;
      const auto change = draws(
          genes, [&](Index gene) { return velocities.ms[gene * cells + other] - velocities.ms[gene * cells + cell]; });
      const auto velocity = draws(genes, [&](Index gene) { return sign * velocities.values[gene * cells + cell]; });
      const double weight = std::exp(transition_sharpness * correlation(change, velocity));
      all += weight;
      across += group[other] != group[cell] ? weight : 0;
    });
    return across / all;
  }
};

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

TEST_CASE("net flow is what the transition chances give, and reverses with the velocities") {
  Stream stream(GENERATE(1U, 2U, 3U), 0.5);
  double net = 0;
  double all = 0;
  for (Index cell = 0; cell < Stream::cells; ++cell) {
    const double along = stream.crossing(cell, 1);
    const double against = stream.crossing(cell, -1);
    net += stream.group[cell] == 0 ? along - against : against - along;
    all += along + against;
  }
  const Boundary found = stream.flows().at(0);
  CHECK_THAT(found.net, WithinAbs(net / all, 1e-4));
  CHECK(found.net > found.null);
  for (float& value : stream.velocities.values) value = -value;
  CHECK_THAT(stream.flows().at(0).net, WithinAbs(-found.net, 1e-4));
  CHECK_THAT(stream.flows().at(0).null, WithinAbs(found.null, 1e-4));
}

TEST_CASE("velocities with no direction pass the null about one time in twenty") {
  Index passed = 0;
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    const Boundary found = Stream(seed, 0).flows().at(0);
    passed += std::abs(found.net) > found.null ? 1 : 0;
  }
  CHECK(passed >= 2);
  CHECK(passed <= 19);
}

TEST_CASE("groups that are not neighbours have no boundary") {
  Stream stream(1, 1);
  std::fill(stream.group.begin() + 20, stream.group.end() - 20, 2);
  CHECK(stream.flows().empty());
}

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
