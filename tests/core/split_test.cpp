#include "split/cell_aware_dispersion.hpp"
#include "split/diagnostics.hpp"
#include "split/paper_dispersion.hpp"
#include "stats/summary.hpp"
#include "support.hpp"

namespace velosplit::test {
namespace {

Split split_with(float size, Index genes, std::uint32_t seed = 1) {
  return {seed, 0, {std::vector(genes, size), std::vector(genes, size)}};
}

/// Two kinds of cell, far apart, and genes whose mean differs tenfold between them.
struct TwoStates {
  static constexpr Index cells = 3000;
  static constexpr Index genes = 20;
  PackedCounts counts;
  Neighbours neighbours;

  explicit TwoStates(double size) : counts(packed_bytes({draw(size, 1), draw(size, 2)})) {
    Points points = random_points(cells, 2, random_for(3));
    for (Index cell = 0; cell < cells; cell += 2) points.coordinates[std::size_t{2} * cell] += 100;
    neighbours = nearest_neighbours(points, 29);
  }

  static Rows draw(double size, std::uint32_t seed) {
    Random random = random_for(seed);
    return make_rows(genes, cells,
                     [&](Index, Index cell) { return random.negative_binomial(cell % 2 == 0 ? 10 : 1, size); });
  }

  [[nodiscard]] GeneCounts spliced() const { return counts.read(Layer::spliced, sequence(0, genes)); }
  [[nodiscard]] LocalMeans means() const { return {neighbours, std::vector<float>(cells, 1e5F)}; }
};

}  // namespace

TEST_CASE("Halves add up to the counts exactly, whichever cells are selected") {
  const float size = GENERATE(1e-5F, 0.01F, 1.0F, 50.0F, 1e6F, infinity);
  Random random = random_for(1);
  const auto count = [&](Index, Index) {
    return std::floor(std::pow(largest_count, random.uniform() * random.uniform())) - 1;
  };
  const PerLayer<Rows> rows{make_rows(5, 300, count), make_rows(5, 300, count)};
  const PackedCounts counts(packed_bytes(rows));
  const std::vector<Index> genes = sequence(0, 5);
  const Split split = split_with(size, 5);
  for (const Layer layer : layers) {
    const Rows first = rows_from(Sample(counts, {{}, Half{split, 0}}).read(layer, genes));
    const Rows second = rows_from(Sample(counts, {{}, Half{split, 1}}).read(layer, genes));
    CHECK(make_rows(5, 300, [&](Index gene, Index cell) { return first[gene][cell] + second[gene][cell]; }) ==
          rows[layer]);
    const auto some = Sample(counts, {sequence(100, 200), {}}).read_halves(std::vector<Index>{3}, split)[layer];
    CHECK(rows_from(some[1])[0] == std::vector(second[3].begin() + 100, second[3].begin() + 200));
  }
}

TEST_CASE("A half's part has the beta-binomial mean and variance") {
  const double size = GENERATE(1e-5, 0.01, 1.0, 10.0, 1e4, double{infinity});
  const std::uint32_t count = GENERATE(1U, 2U, 8U, 9U, 60U, 401U, 100'000U);
  CAPTURE(size, count);
  constexpr Index trials = 20'000;
  const CountSplitter splitter(size);
  const auto parts = draws(trials, [&](Index at) { return splitter.first_part(count, random_for(count).at(at)); });
  const double variance = count / 4.0 * (1 + (count - 1) / (size + 1));
  CHECK_THAT(average(parts), WithinAbs(count / 2.0, 4 * std::sqrt(variance / trials)));
  CHECK_THAT(covariance(parts, parts), WithinRel(variance, 0.04));
}

TEST_CASE("With the true size, the halves are uncorrelated negative binomials of half the mean and size") {
  const double size = GENERATE(0.5, 5.0, double{infinity});
  constexpr double mean = 6;
  Random random = random_for(2);
  const auto whole = draws(60'000, [&](Index) { return random.negative_binomial(mean, size); });
  const CountSplitter splitter(size);
  const auto first = draws(
      60'000, [&](Index at) { return splitter.first_part(static_cast<std::uint32_t>(whole[at]), random.at(at)); });
  const auto second = draws(60'000, [&](Index at) { return whole[at] - first[at]; });
  CHECK_THAT(average(first), WithinRel(mean / 2, 0.03));
  CHECK_THAT(covariance(first, first), WithinRel(mean / 2 + mean * mean / 2 / size, 0.06));
  CHECK_THAT(correlation(first, second), WithinAbs(0, 0.015));
}

TEST_CASE("Layers, seeds and replicates are split independently") {
  const Rows rows = make_rows(1, 5000, [](Index, Index) { return 20; });
  const PackedCounts counts(packed_bytes({rows, rows}));
  const auto half = [&](Layer layer, std::uint32_t seed, Index replicate) {
    Split split = split_with(3, 1, seed);
    split.replicate = replicate;
    return rows_from(Sample(counts, {{}, Half{split, 0}}).read(layer, sequence(0, 1)))[0];
  };
  for (const auto& other : {half(Layer::unspliced, 1, 0), half(Layer::spliced, 2, 0), half(Layer::spliced, 1, 1)}) {
    CHECK_THAT(correlation(half(Layer::spliced, 1, 0), other), WithinAbs(0, 0.05));
  }
}

TEST_CASE("The paper's size maximises the Cox-Reid adjusted likelihood") {
  Random random = random_for(4);
  const double mean = GENERATE(0.3, 4.0, 500.0);
  const Rows rows = make_rows(1, 400, [&](Index, Index) { return random.negative_binomial(mean, 1.5); });
  const double m = average(rows[0]);
  const auto likelihood = [&](double size) {
    double sum = -0.99 / 2 * std::log(400 * m / (1 + m / size));
    for (const double y : rows[0])
      sum += std::lgamma(y + size) - std::lgamma(size) + size * std::log(size) - (y + size) * std::log(size + m);
    return sum;
  };
  const double size = paper_sizes(sparse_from<std::uint32_t>(rows))[0];
  CHECK(likelihood(size) > likelihood(size * 1.002));
  CHECK(likelihood(size) > likelihood(size / 1.002));
}

TEST_CASE("Genes that are empty or no noisier than Poisson have an infinite size") {
  const GeneCounts counts = sparse_from<std::uint32_t>(Rows{{0, 0, 0, 0}, {2, 2, 3, 2}});
  const LocalMeans means(nearest_neighbours(random_points(4, 2, random_for(1)), 3), {50, 50, 50, 50});
  CHECK(paper_sizes(counts) == std::vector{infinity, infinity});
  CHECK(cell_aware_sizes(counts, means) == std::vector{infinity, infinity});
}

TEST_CASE("The cell-aware size is the noise's, where the paper's takes in the difference between states") {
  const double size = GENERATE(2.0, 10.0);
  const TwoStates data(size);
  CHECK_THAT(quantile(cell_aware_sizes(data.spliced(), data.means()), 0.5), WithinRel(size, 0.08));
  CHECK(quantile(paper_sizes(data.spliced()), 0.5) < 1);
}

TEST_CASE("Residuals of the halves are uncorrelated only when the size is right") {
  const TwoStates data(4);
  const auto diagnosed = [&](float size) {
    return diagnose_split(
        Sample(data.counts).read_halves(sequence(0, TwoStates::genes), split_with(size, TwoStates::genes)).spliced,
        data.means(), sequence(0, data.counts.header().cells));
  };
  const SplitDiagnostics right = diagnosed(4);
  CHECK_THAT(mean(right.residual_correlation), WithinAbs(0, 0.03));
  CHECK(mean(right.raw_correlation) > 0.3);
  CHECK(mean(diagnosed(infinity).residual_correlation) > 0.3);
  CHECK(mean(diagnosed(0.7F).residual_correlation) < -0.3);
  CHECK_THAT(mean(right.mean), WithinRel(5.5, 0.02));
  CHECK_THAT(mean(right.zero_share), WithinAbs((std::pow(4.0 / 5, 4) + std::pow(4.0 / 14, 4)) / 2, 0.01));
}

}  // namespace velosplit::test
