#include "velocity/dynamical/dynamical.hpp"
#include "pseudotime/stability.hpp"
#include "stats/summary.hpp"
#include "support.hpp"
#include "velocity/dynamical/gene_dynamics.hpp"
#include "velocity/dynamical/latent_time.hpp"

namespace velosplit::test {
namespace {

/// Cells in order along a path, each smoothed with the two on either side.
Graph path_smoothing(Index cells) {
  Points points{1, {}};
  for (Index cell = 0; cell < cells; ++cell) points.coordinates.push_back(static_cast<float>(cell));
  return Smoother(neighbourhoods(nearest_neighbours(points, 4))).weights();
}

}  // namespace

TEST_CASE("Vector exp and log agree with the standard library") {
  Random random = random_for(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto x = static_cast<float>(random.uniform(-79, 79) * random.uniform());
    REQUIRE_THAT(exp(x - Float4{})[2], WithinRel(std::exp(double{x}), 3e-7));
    const float y = std::exp(x);
    REQUIRE_THAT(log(y - Float4{})[1], WithinAbs(std::log(double{y}), 2e-7 * (1 + std::abs(x))));
  }
}

TEST_CASE("The curve solves the kinetics, and a branch's inverse gives its time back") {
  const Rates rates{3, 1, GENERATE(0.3, 1.0, 2.5), 2, 1};
  const Kinetics kinetics{rates.beta, rates.gamma};
  const Curve curve(rates);
  const Place found = curve.at(Float4{0.5F, 1.9F, 2, 3.5F});
  CHECK_THAT(found.s[0], WithinRel(kinetics.advance({}, 3, 0.5).spliced, 3e-3));
  CHECK_THAT(found.s[3], WithinRel(kinetics.advance(kinetics.advance({}, 3, 2), 0, 1.5).spliced, 3e-3));
  CHECK_THAT(found.x[3], WithinRel(kinetics.advance(kinetics.advance({}, 3, 2), 0, 1.5).unspliced, 1e-5));
  CHECK_THAT(curve.on.time_of(found)[1], WithinAbs(1.9, 1e-3));
  CHECK_THAT(curve.off.time_of(found)[3], WithinAbs(1.5, 1e-3));
}

TEST_CASE("The dynamical model recovers the slope, order and signs of a full loop") {
  constexpr Index cells = 601;
  const Kinetics kinetics{1, 0.5};
  Random random = random_for(2);
  std::vector<float> u;
  std::vector<float> s;
  std::vector<float> time;
  for (Index cell = 0; cell < cells; ++cell) {
    const double now = 16.0 * (cell + 1) / cells;
    const Abundance state = kinetics.advance(kinetics.advance({}, 4, std::min(now, 9.0)), 0, std::max(0.0, now - 9));
    u.push_back(static_cast<float>(std::abs(0.3 * state.unspliced + 0.02 * random.normal())));
    s.push_back(static_cast<float>(std::abs(state.spliced + 0.1 * random.normal())));
    time.push_back(static_cast<float>(now));
  }
  const Smoothing smoothing(path_smoothing(cells));
  const PhasePlane plane = PhasePlane::of(u, s, smoothing).value_or(PhasePlane());
  REQUIRE(plane.cells() == cells);
  const GeneDynamics found = gene_dynamics(plane, recover_dynamics(plane));
  CHECK_THAT(found.rates.slope(), WithinRel(0.3 * 0.5, 0.1));
  CHECK(compare_orderings(time, found.time).spearman > 0.9);
  CHECK(found.velocity[60] > 0);
  CHECK(found.velocity[420] < 0);
  CHECK(found.likelihood > 0.1);
}

TEST_CASE("A gene with too few cells in both layers has no fit") {
  const Smoothing smoothing(path_smoothing(6));
  CHECK_FALSE(PhasePlane::of(std::vector<float>{0, 0, 0, 1, 2, 0}, std::vector<float>{1, 2, 3, 4, 5, 6}, smoothing));
}

TEST_CASE("Latent time follows the genes' times, from whichever root cuts their cycle") {
  constexpr Index cells = 200;
  std::vector<float> times;
  for (Index gene = 0; gene < 12; ++gene) {
    for (Index cell = 0; cell < cells; ++cell) times.push_back(static_cast<float>((cell + 15 * gene) % cells) / 10);
  }
  const std::vector<float> latent = latent_time(times, path_smoothing(cells), {50});
  CHECK_THAT(latent[100], WithinAbs(0.25, 0.03));
  CHECK_THAT(latent[10], WithinAbs(0.8, 0.03));
  CHECK(std::isnan(latent_time({}, path_smoothing(cells), {50})[0]));
}

}  // namespace velosplit::test
