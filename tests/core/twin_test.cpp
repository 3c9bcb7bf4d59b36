#include "split/amplification.hpp"
#include "split/resting_fit.hpp"
#include "support.hpp"

namespace velosplit::test {
namespace {

PerLayer<Rows> rows_of(const Sample& sample) {
  const PerLayer<GeneCounts> counts = sample.read(sequence(0, sample.genes()));
  return {rows_from(counts.spliced), rows_from(counts.unspliced)};
}

Rows added(const PerLayer<Rows>& rows) {
  return make_rows(static_cast<Index>(rows.spliced.size()), static_cast<Index>(rows.spliced[0].size()),
                   [&](Index gene, Index cell) { return rows.spliced[gene][cell] + rows.unspliced[gene][cell]; });
}

Twin twin_with(Index genes, Index cells, float odds, float correlation, Index replicate = 0) {
  return {0, replicate, {std::vector(genes, odds), std::vector(cells, 1.0F), std::vector(genes, correlation)}};
}

/// Counts whose totals are negative binomial, and whose labels are beta-binomial with this correlation.
PerLayer<Rows> labelled_with(double correlation, Index genes, Index cells) {
  Random random = random_for(7);
  const Rows totals = make_rows(genes, cells, [&](Index, Index) { return random.negative_binomial(12, 3); });
  const double weight = 1 / correlation - 1;
  const Rows unspliced = make_rows(genes, cells, [&](Index gene, Index cell) {
    return random.binomial(static_cast<std::uint32_t>(totals[gene][cell]), random.beta(0.3 * weight, 0.7 * weight));
  });
  return {make_rows(genes, cells, [&](Index gene, Index cell) { return totals[gene][cell] - unspliced[gene][cell]; }),
          unspliced};
}

}  // namespace

TEST_CASE("A twin keeps every total, and is the same whichever cells, genes or halves are read") {
  Random random = random_for(GENERATE(1U, 2U));
  const auto count = [&](Index, Index) { return std::floor(std::pow(1e5, random.uniform() * random.uniform())) - 1; };
  const PerLayer<Rows> rows{make_rows(5, 300, count), make_rows(5, 300, count)};
  const PackedCounts counts(packed_bytes(rows));
  const float correlation = GENERATE(1e-6F, 0.7F);
  const Twin twin = twin_with(5, 300, GENERATE(1e-7F, 0.3F, 1e7F), correlation);
  const PerLayer<Rows> dealt = rows_of(Sample(counts, {.twin = twin}));
  CHECK(added(dealt) == added(rows));

  const GeneCounts some = Sample(counts, {sequence(100, 200), {}, twin}).read(Layer::unspliced, std::vector<Index>{3});
  CHECK(rows_from(some)[0] == std::vector(dealt.unspliced[3].begin() + 100, dealt.unspliced[3].begin() + 200));
  CHECK(std::ranges::count(some.value, 0) == 0);
  const Split split{0, 0, {std::vector(5, 2.0F), std::vector(5, 2.0F)}};
  CHECK(added({rows_of(Sample(counts, {{}, Half{split, 0}, twin})).spliced,
               rows_of(Sample(counts, {{}, Half{split, 1}, twin})).spliced}) == dealt.spliced);
}

TEST_CASE("A twin's unspliced count has the beta-binomial mean and variance, and two twins are independent") {
  constexpr Index cells = 20'000;
  const double total = GENERATE(3, 40, 1000);
  const float rho = GENERATE(1e-6F, 0.2F);
  const PackedCounts counts(packed_bytes({Rows{std::vector(cells, total - 1)}, Rows{std::vector(cells, 1.0)}}));
  const auto drawn = [&](Index replicate) {
    return rows_of(Sample(counts, {.twin = twin_with(1, cells, 1.0F / 3, rho, replicate)})).unspliced[0];
  };
  const std::vector<double> first = drawn(0);
  CHECK_THAT(average(first), WithinRel(total / 4, 0.03));
  CHECK_THAT(covariance(first, first), WithinRel(total * 3 / 16 * (1 + (total - 1) * rho), 0.06));
  CHECK_THAT(correlation(first, drawn(1)), WithinAbs(0, 0.03));
}

TEST_CASE("The resting odds recover each gene's and each cell's share") {
  constexpr Index genes = 300;
  constexpr Index cells = 200;
  Random random = random_for(GENERATE(1U, 2U));
  const std::vector<double> of_gene = draws(genes, [&](Index) { return 0.3 * std::exp(1.5 * random.normal()); });
  const std::vector<double> of_cell = draws(cells, [&](Index) { return std::exp(0.6 * random.normal()); });
  const auto share = [](double odds) { return odds / (1 + odds); };
  const Rows unspliced = make_rows(
      genes, cells, [&](Index gene, Index cell) { return random.binomial(30, share(of_gene[gene] * of_cell[cell])); });
  const PackedCounts counts(packed_bytes(
      {make_rows(genes, cells, [&](Index gene, Index cell) { return 30 - unspliced[gene][cell]; }), unspliced}));
  const RestingModel model = resting_odds(Sample(counts), cells);
  double worst = 0;
  for (Index gene = 0; gene < genes; ++gene) {
    for (Index cell = 0; cell < cells; ++cell) {
      const double fitted = share(model.gene_odds[gene] * model.cell_odds[cell]);
      worst = std::max(worst, std::abs(fitted - share(of_gene[gene] * of_cell[cell])));
    }
  }
  CHECK(worst < 0.05);
}

TEST_CASE("The correlation of labels is recovered from the noise that the layers share") {
  constexpr Index cells = 3000;
  const double rho = GENERATE(0.02, 0.15, 0.4);
  const PerLayer<Rows> rows = labelled_with(rho, 8, cells);
  const std::vector<float> depth(cells, 1e6F);
  const std::vector<float> found =
      label_correlations({sparse_from<std::uint32_t>(rows.spliced), sparse_from<std::uint32_t>(rows.unspliced)},
                         nearest_neighbours(random_points(cells, 2, random_for(3)), 29), {depth, depth});
  CHECK_THAT(average({found.begin(), found.end()}), WithinAbs(rho, 0.02));
}

TEST_CASE("A rare gene's count is 1 for molecules, and the reads per molecule for reads") {
  const double reads = GENERATE(1, 20);
  Random random = random_for(1);
  const auto count = [&](Index gene, Index) { return reads * random.negative_binomial(0.05 * (gene + 1), 2); };
  const PackedCounts counts(packed_bytes({make_rows(40, 200, count), make_rows(40, 200, count)}));
  CHECK(rare_gene_count(Sample(counts)) == reads);
}

}  // namespace velosplit::test
