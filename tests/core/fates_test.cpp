#include "fates/absorption.hpp"
#include "fates/curves.hpp"
#include "fates/ends.hpp"
#include "fates/gene_tests.hpp"
#include "support.hpp"

namespace velosplit::test {
namespace {

/// Cells in a line. A walk steps to the right with this chance, and to the left otherwise.
Graph line_walk(Index cells, double right) {
  return sparse_from<float>(make_rows(cells, cells, [&](Index from, Index to) {
    if (from == 0 || from + 1 == cells) return static_cast<double>(to + 1 == from || from + 1 == to);
    if (to + 1 == from) return 1 - right;
    return from + 1 == to ? right : 0;
  }));
}

Nodes both_ends(Index cells) {
  Nodes ends{std::vector<Index>(cells, 2), 2};
  ends.of_cell.front() = 0;
  ends.of_cell.back() = 1;
  return ends;
}

TEST_CASE("Absorption in a line is the gambler's ruin") {
  const double right = GENERATE(0.5, 0.55, 0.3);
  const auto chances = absorption_chances(line_walk(41, right), both_ends(41));
  const double odds = (1 - right) / right;
  for (Index cell = 0; cell <= 40; ++cell) {
    const double wins = right == 0.5 ? cell / 40.0 : (1 - std::pow(odds, cell)) / (1 - std::pow(odds, 40));
    CHECK_THAT(chances.at(1)[cell], WithinAbs(wins, 1e-4));
    CHECK_THAT(chances.at(0)[cell], WithinAbs(1 - wins, 1e-4));
  }
}

TEST_CASE("In any graph, a cell's chance is the mean of those that it steps to, or missing if it reaches no state") {
  Random random = random_for(GENERATE(range(0, 10)));
  constexpr Index joined = 60;
  // The last five cells keep to themselves.
  Rows steps = make_rows(joined + 5, joined + 5, [&](Index from, Index to) {
    const bool is_edge = (from < joined) == (to < joined) && from != to && (to + 1 == from || random.uniform() < 0.1);
    return is_edge ? random.gamma(1) : 0;
  });
  Nodes terminals{std::vector<Index>(joined + 5, 3), 3};
  for (Index cell = 0; cell < 6; ++cell) terminals.of_cell[cell] = cell % 3;
  for (const std::vector<float>& chance : absorption_chances(sparse_from<float>(steps), terminals)) {
    for (Index cell = 6; cell < joined; ++cell) {
      const std::vector<double>& row = steps[cell];
      const double onward = std::inner_product(row.begin(), row.begin() + joined, chance.begin(), 0.0);
      CHECK_THAT(chance[cell], WithinAbs(onward / std::accumulate(row.begin(), row.end(), 0.0), 1e-4));
    }
    CHECK(std::isnan(chance.back()));
  }
}

TEST_CASE("Walks that are trapped between the states give no chances, never wrong ones") {
  const double inward = GENERATE(0.55, 0.7, 0.9, 0.99);
  constexpr Index cells = 81;
  const Graph steps = sparse_from<float>(make_rows(cells, cells, [&](Index from, Index to) {
    if (to + 1 != from && from + 1 != to) return 0.0;
    return from == cells / 2 || (to > from) == (from < cells / 2) ? inward : 1 - inward;
  }));
  const auto chances = absorption_chances(steps, both_ends(cells));
  CHECK((chances.empty() || std::abs(chances[0][cells / 2] - 0.5) < 0.002));
  if (inward < 0.6) CHECK(chances.size() == 2);
}

TEST_CASE("Walks end where they drift to, and nowhere without a drift") {
  Nodes thirds{{}, 3};
  for (Index cell = 0; cell < 30; ++cell) thirds.of_cell.push_back(cell / 10);
  CHECK(ends_of_walks(line_walk(30, 0.7), thirds) == std::vector<Index>{2});
  CHECK(ends_of_walks(line_walk(30, 0.3), thirds) == std::vector<Index>{0});
  CHECK(ends_of_walks(line_walk(30, 0.5), thirds).empty());
}

Association tests_of(const Rows& counts, const std::vector<std::vector<float>>& values,
                     const std::vector<float>& depth) {
  Covariates covariates(values, depth, false);
  covariates.add_genes(sparse_from<std::uint32_t>(counts));
  return covariates.tests();
}

TEST_CASE("Genes that rise do not make the constant ones fall") {
  Random random = random_for(5);
  constexpr Index cells = 500;
  std::vector<float> time(cells);
  std::vector<float> depth(cells);
  const Rows counts = make_rows(300, cells, [&](Index gene, Index cell) {
    time[cell] = static_cast<float>(cell) / cells;
    const double count = random.negative_binomial(gene < 100 ? 1 + 8 * time[cell] : 4, 10);
    depth[cell] += static_cast<float>(count);
    return count;
  });
  const std::vector<float> z = tests_of(counts, {time}, depth).z[0];
  CHECK(std::ranges::min(std::span(z).first(100)) > 5);
  CHECK_THAT(average({z.begin() + 100, z.end()}), WithinAbs(0, 0.4));
}

TEST_CASE("A gene's correlation is Pearson's at one depth, and its score is standard normal at any depths") {
  Random random = random_for(GENERATE(0, 1));
  const double size = GENERATE(0.5, 10.0);
  constexpr Index cells = 600;
  const std::vector<double> logs = draws(cells, [&](Index) { return random.normal(); });
  std::vector<float> depth(cells);
  std::ranges::transform(logs, depth.begin(), [](double log) { return static_cast<float>(std::exp(0.7 * log)); });
  const Rows counts =
      make_rows(1000, cells, [&](Index, Index cell) { return random.negative_binomial(depth[cell], size); });
  // The worst covariate is the depth itself.
  const std::vector<std::vector<float>> covariate{{logs.begin(), logs.end()}};
  const Association uneven = tests_of(counts, covariate, depth);
  const std::vector<double> z(uneven.z[0].begin(), uneven.z[0].end());
  CHECK_THAT(average(z), WithinAbs(0, 0.15));
  CHECK_THAT(covariance(z, z), WithinAbs(0.95, 0.15));

  const Association even = tests_of({counts[3]}, covariate, std::vector<float>(cells, 7));
  CHECK_THAT(even.correlation[0][0], WithinAbs(correlation(counts[3], logs), 1e-5));
}

TEST_CASE("A driver's p-value is twice the median, of halves that agree in sign") {
  const auto half = [](float first, float second) {
    return Association{{{first, second, 9}}, {{first / 10, second / 10, 0.9F}}, {100, 100, 5}};
  };
  const GeneTests tests = driver_tests({half(1.959964F, 5), half(3, -5), half(0, 0), Association{}}, half(4, 0), 0);
  CHECK(tests.genes == std::vector<Index>{0, 1});
  CHECK_THAT(tests.p[0], WithinRel(0.1, 1e-4));
  CHECK(tests.p[1] == 1);
  CHECK_THAT(tests.adjusted_p[0], WithinRel(0.2, 1e-4));
  CHECK(tests.top_share == std::vector<float>{0.5, 0.25});
  CHECK(tests.usual_share == 0.5);
}

TEST_CASE("A trend's p-value is chi-squared's with four degrees of freedom, doubled") {
  // 9.487729 is its 95th percentile.
  const float z = std::sqrt(9.487729F / 4);
  const Association half{{{z}, {-z}, {z}, {z}}, {{0.3F}, {0.4F}, {0}, {0}}, {100}};
  const GeneTests tests = trend_tests({half, half}, half);
  CHECK_THAT(tests.p[0], WithinRel(0.1, 1e-4));
  CHECK_THAT(tests.effect[0], WithinRel(0.5, 1e-5));
}

TEST_CASE("A curve's bands hold the true mean of about 95% of its steps") {
  Random random = random_for(3);
  constexpr Index cells = 1000;
  const auto half = [&] {
    OrderedHalf own;
    for (Index cell = 0; cell < cells; ++cell) {
      own.depth.push_back(static_cast<float>(50 + 50 * (cell % 3)));
      own.time.push_back(static_cast<float>(cell));
    }
    own.counts = sparse_from<std::uint32_t>(make_rows(100, cells, [&](Index, Index cell) {
      return random.negative_binomial((cell < cells / 2 ? 0.01 : 0.05) * own.depth[cell], 3);
    }));
    return own;
  };
  const std::array halves{half(), half()};
  const Curves curves = curves_along(halves, sequence(0, cells));
  REQUIRE(curves.mean[0].size() == 20);
  const Rows held = make_rows(1, 2000, [&](Index, Index at) {
    return std::abs(curves.mean[at / 20][at % 20] - (at % 20 < 10 ? 2.0 : 10.0)) <
           1.96 * curves.error[at / 20][at % 20];
  });
  CHECK_THAT(average(held[0]), WithinAbs(0.945, 0.02));
  CHECK(curves_along(halves, sequence(0, 24)).mean[0].empty());
}

}  // namespace
}  // namespace velosplit::test
