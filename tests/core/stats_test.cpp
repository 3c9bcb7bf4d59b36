#include <numbers>

#include "stats/dense_eigen.hpp"
#include "stats/lanczos.hpp"
#include "stats/student.hpp"
#include "stats/summary.hpp"
#include "support.hpp"

namespace velosplit::test {

TEST_CASE("Random draws have their distributions' moments") {
  Random random = random_for(1);
  const auto check = [](auto draw, double mean, double variance) {
    const std::vector<double> values = draws(40'000, [&](Index) { return draw(); });
    CHECK_THAT(average(values), WithinAbs(mean, 4 * std::sqrt(variance / 40'000)));
    CHECK_THAT(covariance(values, values), WithinRel(variance, 0.07));
  };
  check([&] { return random.normal(); }, 0, 1);
  for (const double shape : {0.3, 7.0}) check([&] { return random.gamma(shape); }, shape, shape);
  for (const double mean : {0.4, 35.0, 9000.0}) check([&] { return random.poisson(mean); }, mean, mean);
  for (const std::uint32_t trials : {10U, 5000U})
    check([&] { return random.binomial(trials, 0.2); }, 0.2 * trials, 0.16 * trials);
  check([&] { return random.beta(2, 6); }, 0.25, 12.0 / (64 * 9));
  check([&] { return random.negative_binomial(8, 2); }, 8, 40);
}

TEST_CASE("Summaries match worked examples and skip missing values") {
  CHECK(quantiles({4, missing, 1, 3, 2}, {0, 0.25, 0.5, 1}) == std::vector<float>{1, 1.75F, 2.5F, 4});
  CHECK(std::isnan(quantile({missing}, 0.5)));
  CHECK(mean_by_position({{1, missing}, {3, 8}}) == std::vector<float>{2, 8});
  CHECK(quantiles_by_group({1, 10, 3, 20}, {0, 1, 0, 1}, 2, {0.5}) == std::vector<std::vector<float>>{{2}, {15}});
  const std::vector<float> a{1, 2, 3, missing};
  const std::vector<float> b{1, 3, 2, 9};
  CHECK_THAT(pearson(a, b), WithinAbs(0.5, 1e-6));
  CHECK_THAT(uncentred_correlation(a, b), WithinAbs(13.0 / 14, 1e-6));
  CHECK(normalised_ranks(std::vector<float>{7, 5, 9, 5, 1}) == std::vector<float>{0.75F, 0.375F, 1, 0.375F, 0});
}

TEST_CASE("A correlation's p-value matches the closed forms and the tables") {
  const double r = GENERATE(-0.9, 0.01, 0.3, 0.999);
  CHECK_THAT(correlation_log10_p(r, 1), WithinAbs(std::log10(2 * std::acos(std::abs(r)) / std::numbers::pi), 1e-8));
  CHECK_THAT(correlation_log10_p(r, 2), WithinAbs(std::log10(1 - std::abs(r)), 1e-8));
  // Student's t of 2.228 on 10 degrees of freedom, and of 1.960 on very many, has p = 0.05.
  for (const auto [t, freedom] : {std::pair{2.228, 10.0}, {1.96, 1e5}}) {
    CHECK_THAT(std::pow(10, correlation_log10_p(t / std::sqrt(t * t + freedom), freedom)), WithinAbs(0.05, 2e-5));
  }
  CHECK(correlation_log10_p(0, 100) == 0);
  CHECK(std::isfinite(correlation_log10_p(1, 1e5)));
}

TEST_CASE("Lanczos finds the eigenpairs of a ring, whose eigenvalues come in twos") {
  const Index size = GENERATE(20U, 301U);
  const auto apply = [&](const Quad& quad) {
    Quad image(size);
    for (Index at = 0; at < size; ++at) image[at] = (quad[(at + 1) % size] + quad[(at + size - 1) % size]) / 2;
    return image;
  };
  const Eigenpairs pairs = largest_eigenpairs(apply, size, 9, 1e-5);
  REQUIRE(pairs.converged);
  for (Index pair = 0; pair < 9; ++pair) {
    const Index frequency = (pair + 1) / 2;
    CHECK_THAT(pairs.values[pair], WithinAbs(std::cos(2 * std::numbers::pi * frequency / size), 2e-5));
    const Quad& vector = pairs.vectors[pair / 4];
    const Quad image = apply(vector);
    CHECK_THAT(sum_of(size, [&](Index at) { return vector[at] * vector[at]; })[pair % 4], WithinAbs(1, 1e-3));
    for (Index at = 0; at < size; ++at)
      REQUIRE_THAT(image[at][pair % 4], WithinAbs(pairs.values[pair] * vector[at][pair % 4], 1e-4));
  }
}

}  // namespace velosplit::test
