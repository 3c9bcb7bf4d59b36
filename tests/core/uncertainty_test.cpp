#include "intervals/bootstrap.hpp"
#include "intervals/delta.hpp"
#include "intervals/portrait.hpp"
#include "intervals/sensitivity.hpp"
#include "likelihood/curvature.hpp"
#include "stats/student.hpp"
#include "support.hpp"

namespace velosplit::test {
namespace {

std::vector<float> velocities_at_2_and_6(const Vector& betas, const Vector& gammas) {
  std::vector<float> velocities(betas.size());
  std::ranges::transform(betas, gammas, velocities.begin(), [](double beta, double gamma) {
    return static_cast<float>(RatesAndState{beta, gamma, 2, 6}.velocity());
  });
  return velocities;
}

/// Counts around a full loop with alpha at `level` and gamma 0.4, at uneven depths.
struct LoopGene {
  PerLayer<std::vector<float>> counts;
  PerLayer<std::vector<float>> exposure;

  explicit LoopGene(Index cells, double level = 3) {
    const Kinetics kinetics{1, 0.4};
    Random random = random_for(5);
    for (Index cell = 0; cell < cells; ++cell) {
      const double now = std::max(0.0, random.uniform(-5, 28));
      const Abundance high = kinetics.advance(kinetics.steady_state(level / 30), level, std::min(now, 14.0));
      const auto [unspliced, spliced] = kinetics.advance(high, level / 30, std::max(0.0, now - 14));
      const PerLayer<double> expected{spliced, unspliced};
      for (const Layer layer : layers) {
        exposure[layer].push_back(static_cast<float>(std::exp(std::round(4 * random.normal()) / 16)));
        counts[layer].push_back(
            static_cast<float>(random.negative_binomial(expected[layer] * exposure[layer].back(), 10)));
      }
    }
  }
};

}  // namespace

TEST_CASE("Worked example: propagating the rates' covariance to a velocity") {
  const NormalInterval found = delta_interval({0.4, 0.2, 2, 6}, {{0.0004, -0.0001}, {-0.0001, 0.0001}});
  CHECK_THAT(found.estimate, WithinAbs(-0.4, 1e-12));
  CHECK_THAT(found.standard_error, WithinAbs(0.08718, 5e-6));
  CHECK_THAT(found.low, WithinAbs(-0.5709, 5e-5));
  CHECK_THAT(found.high, WithinAbs(-0.2291, 5e-5));
  const double without_covariance = delta_interval({0.4, 0.2, 2, 6}, {{0.0004, 0}, {0, 0.0001}}).standard_error;
  CHECK_THAT(std::pow(found.standard_error, 2) - std::pow(without_covariance, 2), WithinAbs(0.0024, 1e-12));
}

TEST_CASE("Worked example: eight bootstrap refits give a range, not an interval") {
  const Vector betas{0.36, 0.39, 0.41, 0.40, 0.44, 0.38, 0.42, 0.40};
  const Vector gammas{0.18, 0.20, 0.21, 0.19, 0.22, 0.19, 0.20, 0.21};
  const IntervalRule rule = IntervalRule::of({0, 8, {0}, false});
  CHECK(rule.kind == IntervalRule::Kind::range);
  CHECK_THAT(spread_of(0.4F, {betas.begin(), betas.end()}, rule).deviation, WithinAbs(0.02449, 5e-6));
  CHECK_THAT(spread_of(0.2F, {gammas.begin(), gammas.end()}, rule).deviation, WithinAbs(0.01309, 5e-6));
  const Spread found = spread_of(-0.4F, velocities_at_2_and_6(betas, gammas), rule);
  CHECK_THAT(found.mean, WithinAbs(-0.4, 1e-6));
  CHECK_THAT(found.deviation, WithinAbs(0.04536, 5e-6));
  CHECK_THAT(found.low, WithinAbs(-0.46, 1e-6));
  CHECK(found.sign_kept == 1);
}

TEST_CASE("Worked example: sensitivity to which cells are included") {
  const Spread found = spread_of(-0.4F, velocities_at_2_and_6({0.4, 0.42, 0.36}, {0.2, 0.19, 0.22}), {});
  CHECK_THAT(found.low, WithinAbs(-0.6, 1e-6));
  CHECK_THAT(found.high, WithinAbs(-0.3, 1e-6));
  CHECK(found.sign_kept == 1);
}

TEST_CASE("Exercise: a velocity from its rates, and refits that do not all keep its sign") {
  CHECK_THAT((RatesAndState{0.30, 0.15, 3, 4}.velocity()), WithinAbs(0.3, 1e-12));
  const Spread found = spread_of(-1, {-1, -2, 0.5F, -3, missing}, {});
  CHECK(found.sign_kept == 0.75F);
  CHECK(found.failed == 1);
}

TEST_CASE("The state's own variance, and its covariance with a rate, enter the joint interval") {
  const Vectors joint{{0, 0, 0, 0}, {0, 0.01, 0.02, 0}, {0, 0.02, 0.25, 0}, {0, 0, 0, 1}};
  CHECK_THAT(std::pow(delta_interval({1, 0.5, 2, 3}, joint).standard_error, 2),
             WithinAbs(9 * 0.01 - 2 * 3 * 0.02 + 0.25 + 0.25, 1e-12));
}

TEST_CASE("Percentiles are centred on the estimate, and donors get Student's interval") {
  std::vector<float> refits;
  for (int at = 0; at <= 200; ++at) refits.push_back(static_cast<float>(at));
  const Spread centred = spread_of(120, refits, IntervalRule::of({0, 201, {0}, false}));
  CHECK_THAT(centred.low, WithinAbs(25, 1e-4));
  CHECK_THAT(centred.high, WithinAbs(215, 1e-4));
  CHECK_THAT(student_975(7), WithinAbs(2.3646, 1e-4));
  const Spread of_donors = spread_of(120, refits, IntervalRule::of({0, 201, sequence(0, 8), true}));
  CHECK_THAT(of_donors.high - 120, WithinRel(2.3646 * std::sqrt(8.0 / 7) * of_donors.deviation, 1e-4));
  CHECK(IntervalRule::of({0, 201, sequence(0, 4), true}).kind == IntervalRule::Kind::range);
  CHECK(IntervalRule::of({0, 99, {0}, false}).kind == IntervalRule::Kind::range);
}

TEST_CASE("Resamples keep each stratum's size, or draw donors whole") {
  Random random = random_for(GENERATE(range(0U, 5U)));
  std::vector<Index> unit = sequence(0, 6);
  for (int cell = 0; cell < 3000; ++cell) unit.push_back(random.below(6));
  const std::vector<float> within = Resampling{1, 10, unit, false}.draws(random.below(10));
  const std::vector<float> whole = Resampling{1, 10, unit, true}.draws(random.below(10));
  Vector surplus(6);
  for (std::size_t cell = 0; cell < unit.size(); ++cell) {
    surplus[unit[cell]] += within[cell] - 1;
    REQUIRE(whole[cell] == whole[unit[cell]]);
  }
  CHECK(surplus == Vector(6));
  CHECK(std::accumulate(whole.begin(), whole.begin() + 6, 0.0) == 6);
  CHECK_THAT(static_cast<double>(std::ranges::count(within, 0)), WithinAbs(3006 * std::exp(-1), 70));
}

TEST_CASE("One cell that carries a gene fails the refits that miss it, and is found as influential") {
  const Graph graph = neighbourhoods(nearest_neighbours(random_points(40, 2, random_for(1)), 9));
  GeneBlock block{1, {{Panel(40)}, {Panel(40)}}};
  block.expression.spliced[0][7][0] = 10;
  block.expression.unspliced[0][7][0] = 5;
  const auto method = make_gene_method({"steady-state", 0.01F});
  const BootstrapJob job{{0}, {0.5F}, {1}, {1, 300, std::vector<Index>(40), false}, std::vector<Index>(40), 1, {}};
  const GeneIntervals found =
      bootstrap_intervals(block, graph, job, {refit_on_graph(block, graph, *method, job, 0, 300)}, true)[0];
  CHECK_THAT(found.gamma.failed / 300.0, WithinAbs(std::pow(39.0 / 40, 40), 0.08));
  // Every velocity is exactly 0, so only the floor is left.
  CHECK_THAT(found.high[3], WithinRel(1.96 * std::sqrt(1.25) / (graph.start[4] - graph.start[3]), 1e-3));
  CHECK(found.rising == 0);
  CHECK(slope_on(block, {1}, graph, *method, sequence(0, 30)) == 0.5F);
  CHECK(std::isnan(slope_on(block, {1}, graph, *method, sequence(10, 40))));
  block.expression.unspliced[0][7][0] = 50;
  CHECK(std::ranges::binary_search(leverage_candidates(block, graph, 0.5F), 7));
}

TEST_CASE("The maximiser finds a banana-shaped optimum and its curvature") {
  const Objective objective = [](const Vector& at) {
    const double bend = at[1] - at[0] * at[0];
    return Slope{-std::pow(1 - at[0], 2) - 100 * bend * bend, {2 * (1 - at[0]) + 400 * at[0] * bend, -200 * bend}};
  };
  const Maximum found = maximise(objective, {-1.2, 1});
  CHECK(found.converged);
  CHECK_THAT(found.at[0], WithinAbs(1, 5e-3));
  CHECK_THAT(inverse_curvature(objective, {1, 1}).value_or(Vectors(2, Vector(2)))[0][1], WithinRel(1, 0.05));
  CHECK_THAT(maximise(objective, {2, 0}, 0).at[1], WithinAbs(4, 1e-3));
  CHECK_FALSE(inverse_curvature(objective, {0, 1}));
}

TEST_CASE("The count likelihood sums to 1 over counts, and its gradient matches differences") {
  const Vector at{-0.5, -0.4, 0.3, 0.8, -2, 1, 2, 0.4, -1, 0.2};
  PerLayer<std::vector<float>> every;
  for (int unspliced = 0; unspliced < 20; ++unspliced) {
    for (int spliced = 0; spliced < 30; ++spliced) {
      every.unspliced.push_back(static_cast<float>(unspliced));
      every.spliced.push_back(static_cast<float>(spliced));
    }
  }
  Vector terms;
  std::ignore = CountLikelihood(every, {std::vector<float>(600, 1), std::vector<float>(600, 1)}).evaluate(at, &terms);
  CHECK_THAT(600 * average(draws(600, [&](Index cell) { return std::exp(terms[cell]); })), WithinAbs(1, 1e-8));

  const LoopGene gene(200);
  const CountLikelihood likelihood(gene.counts, gene.exposure);
  const Vector gradient = likelihood.evaluate(at).gradient;
  for (std::size_t which = 0; which < at.size(); ++which) {
    Vector above = at;
    Vector below = at;
    above[which] += 1e-5;
    below[which] -= 1e-5;
    CHECK_THAT(gradient[which],
               WithinRel((likelihood.evaluate(above).value - likelihood.evaluate(below).value) / 2e-5, 1e-5));
  }
}

TEST_CASE("Curvature recovers the rates from raw counts, and cells' influences add up to its variance") {
  const LoopGene gene(3000, 12);
  const Curvature found = likelihood_curvature(gene.counts, gene.exposure, 8, 0.6);
  CAPTURE(found.alpha, found.gamma, found.flags);
  REQUIRE(found.flags.empty());
  CHECK_THAT(found.alpha, WithinAbs(12, 3 * std::sqrt(found.covariance[0][0])));
  CHECK_THAT(found.gamma, WithinAbs(0.4, 3 * std::sqrt(found.covariance[1][1])));
  CHECK(std::sqrt(found.covariance[1][1]) < 0.04);
  CHECK_THAT(std::inner_product(found.influence.begin(), found.influence.end(), found.influence.begin(), 0.0),
             WithinRel(found.covariance[1][1], 0.35));
}

TEST_CASE("A gene with hardly any counts is flagged and gets no covariance") {
  LoopGene gene(150, 0.05);
  const Curvature sparse = likelihood_curvature(gene.counts, gene.exposure, 0.05, 0.4);
  CHECK_FALSE(sparse.flags.empty());
  CHECK(sparse.covariance.empty());
  std::ranges::fill(gene.counts.unspliced, 0);
  CHECK(likelihood_curvature(gene.counts, gene.exposure, 0.05, 0.4).flags == std::vector<std::string>{"boundary"});
}

TEST_CASE("A binned portrait counts every cell, under its bin's commonest group") {
  const BinnedPortrait portrait = bin_portrait({0, 0.1F, 0.2F, 32}, {0, 0, 0, 8}, {2, 5, 5, 1});
  CHECK(portrait.cells == std::vector<Index>{3, 1});
  CHECK(portrait.group == std::vector<Index>{5, 1});
  CHECK(portrait.column == std::vector<Index>{0, 31});
  CHECK(portrait.unspliced_step == 0.25F);
}

TEST_CASE("A cell without which the fit fails is the most influential") {
  CHECK(by_influence({4, 5, 6, 7}, {1.1F, 0.5F, missing, 1}, 1) == std::vector<Index>{6, 5, 4, 7});
}

}  // namespace velosplit::test
