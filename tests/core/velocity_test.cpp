#include "support.hpp"
#include "velocity/arrows.hpp"
#include "velocity/fit.hpp"
#include "velocity/root.hpp"
#include "velocity/steady_state/upper_tail.hpp"
#include "velocity/velocity_graph.hpp"

namespace velosplit::test {
namespace {

double percentile_95(std::vector<double> values) {
  std::ranges::sort(values);
  const double position = 0.95 * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return values[below] +
         (position - static_cast<double>(below)) * (values[std::min(below + 1, values.size() - 1)] - values[below]);
}

/// The steady-state slope, straight from its definition.
double plain_slope(std::span<const float> s, std::span<const float> u) {
  const auto cells = static_cast<Index>(s.size());
  const double s_top = std::ranges::max(s);
  const double u_top = std::ranges::max(u);
  const auto height = draws(cells, [&](Index cell) { return s[cell] / s_top + u[cell] / u_top; });
  const double cut = percentile_95(height);
  return average(draws(cells, [&](Index cell) { return height[cell] >= cut ? u[cell] * s[cell] : 0; })) /
         average(draws(cells, [&](Index cell) { return height[cell] >= cut ? s[cell] * s[cell] : 0; }));
}

}  // namespace

TEST_CASE("The upper-tail cut picks what the 95th percentile of the repeated values picks") {
  Random random = random_for(GENERATE(range(0U, 20U)));
  const Index rows = 1 + random.below(300);
  Panel values(rows);
  std::vector<float> times;
  for (Lanes& row : values) {
    times.push_back(static_cast<float>(1 + random.below(3)));
    // From lanes that are nearly all zero, through lanes full of ties, to continuous ones.
    for (Index lane = 0; lane < lane_count; ++lane) {
      row[lane] =
          static_cast<float>(lane < 10 ? random.poisson(0.01 * lane * lane * lane) : random.gamma(0.3 * (lane - 9)));
    }
  }
  const Lanes cut = upper_tail_cut(values, times);
  for (Index lane = 0; lane < lane_count; ++lane) {
    std::vector<double> repeated;
    for (Index row = 0; row < rows; ++row)
      repeated.insert(repeated.end(), static_cast<std::size_t>(times[row]), values[row][lane]);
    const double percentile = percentile_95(repeated);
    for (const Lanes& row : values) REQUIRE((row[lane] >= cut[lane]) == (row[lane] >= percentile - 1e-12));
  }
}

TEST_CASE("A fit follows the definitions, and no gene's result depends on its block") {
  constexpr Index cells = 300;
  const PackedCounts counts = simulated_counts({cells, 60, "branching", 5, 10, 1, 0});
  const Sample sample(counts);
  const Preprocessed prepared = preprocess(sample, {20, 2000, {}, 10, 15});
  const auto fit = [&](const std::string& method, std::span<const Index> genes) {
    return kept_fit({sample, prepared, genes}, *make_method({method, 0.01F})).slopes;
  };
  const Slopes steady = fit("steady-state", prepared.genes);
  const Slopes stochastic = fit("stochastic", prepared.genes);
  const BlockLayers found =
      block_layers(normalised_block(sample, prepared.genes, prepared.depth), prepared.neighbours, steady.gamma);
  CHECK(std::ranges::count(steady.used, 1) > 5);
  for (Index gene = 0; gene < prepared.genes.size(); ++gene) {
    const auto of = [&](const std::vector<float>& values) {
      return std::span(values).subspan(std::size_t{gene} * cells, cells);
    };
    const double gamma = plain_slope(of(found.moments.spliced), of(found.moments.unspliced));
    CHECK_THAT(steady.gamma[gene], WithinRel(gamma, 1e-4));
    CHECK_THAT(of(found.residual)[7],
               WithinAbs(of(found.moments.unspliced)[7] - gamma * of(found.moments.spliced)[7], 1e-3));
    CHECK((stochastic.gamma[gene] != steady.gamma[gene]) == (steady.used[gene] == 1));
    CHECK(fit("stochastic", std::span(prepared.genes).subspan(gene, 1)).gamma[0] == stochastic.gamma[gene]);
  }
}

TEST_CASE("Arrows follow the velocities along a path, and the inferred root lies at its start") {
  constexpr Index cells = 200;
  const float sign = GENERATE(1.0F, -1.0F);
  std::vector<float> ms;
  std::vector<float> velocity;
  Points map{2, {}};
  for (Index cell = 0; cell < cells; ++cell)
    map.coordinates.insert(map.coordinates.end(), {static_cast<float>(cell), 0});
  for (Index gene = 0; gene < 7; ++gene) {
    for (Index cell = 0; cell < cells; ++cell) {
      const float phase = static_cast<float>(cell) / 60 + static_cast<float>(gene);
      ms.push_back(2 + std::sin(phase));
      velocity.push_back(sign * std::cos(phase));
    }
  }
  const Graph graph = velocity_graph(CellVectors(ms, cells), CellVectors(velocity, cells), nearest_neighbours(map, 6),
                                     GENERATE(false, true));
  const Points arrows = embedded_arrows(graph, map);
  for (Index cell = 1; cell + 1 < cells; ++cell) REQUIRE(sign * arrows[cell][0] > 0);
  const ArrowGrid grid = arrow_grid(map, arrows);
  CHECK(sign * grid.dx[2 * grid.columns + grid.columns / 2] > 0.5);
  CHECK(std::isnan(grid.dx[0]));
  for (const Index cell : inferred_root_region(graph)) CHECK((sign > 0 ? cell : cells - 1 - cell) < 20);
}

TEST_CASE("Kinetics match a numerical solution, also where the two rates are equal") {
  const Kinetics kinetics{2, GENERATE(0.7, 2.0)};
  Abundance state{1, 3};
  const Abundance exact = kinetics.advance(state, 5, 1);
  for (int step = 0; step < 100'000; ++step) {
    state = {state.unspliced + 1e-5 * (5 - 2 * state.unspliced),
             state.spliced + 1e-5 * (2 * state.unspliced - kinetics.gamma * state.spliced)};
  }
  CHECK_THAT(exact.unspliced, WithinAbs(state.unspliced, 1e-4));
  CHECK_THAT(exact.spliced, WithinAbs(state.spliced, 1e-4));
}

}  // namespace velosplit::test
