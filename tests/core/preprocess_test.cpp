#include "preprocess/umap.hpp"

#include <set>

#include "preprocess/cell_filter.hpp"
#include "preprocess/descent.hpp"
#include "preprocess/expression.hpp"
#include "preprocess/gene_block.hpp"
#include "preprocess/graph.hpp"
#include "preprocess/variable_genes.hpp"
#include "stats/dense_eigen.hpp"
#include "stats/summary.hpp"
#include "support.hpp"

namespace velosplit::test {

TEST_CASE("Neighbours are those of a brute-force search, ties and duplicates included") {
  Random random = random_for(GENERATE(range(0U, 12U)));
  const Index cells = 5 + random.below(600);
  const Index others = 1 + random.below(std::min(cells - 1, 40U));
  Points points = random_points(cells, 1 + random.below(12), random.at(0));
  for (float& value : points.coordinates) value = std::round(2 * value);
  const Neighbours found = nearest_neighbours(points, others);
  for (Index cell = 0; cell < cells; ++cell) {
    std::vector<Index> expected = sequence(0, cells);
    std::erase(expected, cell);
    const auto squared = draws(cells, [&](Index other) {
      return std::inner_product(points[cell], points[cell] + points.dimensions, points[other], 0.0, std::plus(),
                                [](float a, float b) { return (a - b) * (a - b); });
    });
    std::ranges::stable_sort(expected, {}, [&](Index other) { return squared[other]; });
    REQUIRE(std::equal(expected.data(), expected.data() + others, &found.index[found.start[cell]]));
    REQUIRE_THAT(found.value[found.start[cell]], WithinAbs(std::sqrt(squared[expected[0]]), 1e-5));
  }
}

TEST_CASE("Principal scores have the variances of a full decomposition, and are uncorrelated") {
  const Index genes = GENERATE(12U, 130U);
  Random random = random_for(1);
  const Rows by_gene = make_rows(
      genes, 200, [&](Index gene, Index cell) { return random.poisson(1 + std::sin((gene % 7 + 1) * cell * 0.03)); });
  std::vector<double> matrix;
  for (const auto& a : by_gene) {
    for (const auto& b : by_gene) matrix.push_back(covariance(a, b));
  }
  const DenseEigen expected = dense_eigen(matrix, genes);
  const Points scores = principal_scores(transpose(sparse_from<float>(by_gene)), 8);
  const Rows axes = make_rows(8, 200, [&](Index axis, Index cell) { return scores[cell][axis]; });
  for (Index axis = 0; axis < 8; ++axis) {
    CHECK_THAT(covariance(axes[axis], axes[axis]), WithinRel(expected.values[axis], 1e-3));
    CHECK_THAT(correlation(axes[axis], axes[(axis + 1) % 8]), WithinAbs(0, 1e-3));
  }
}

TEST_CASE("The gene filter counts molecules only in cells that hold both layers") {
  const Rows spliced{{9, 9, 0, 0}, {2, 1, 0, 5}, {1, 2, 3, 4}, {5, 0, 1, 1}, {1, 1, 1, 0}};
  const Rows unspliced{{0, 0, 9, 9}, {1, 2, 7, 0}, {1, 1, 1, 1}, {1, 0, 0, 1}, {1, 0, 2, 0}};
  const PackedCounts counts(packed_bytes({spliced, unspliced}));
  const Preprocessed found = preprocess(Sample(counts), {6, 100, {}, 30, 3});
  CHECK(found.genes == std::vector<Index>{1, 2, 3});
  CHECK(found.depth.spliced == std::vector<float>{18, 13, 5, 10});
  CHECK(found.scores.dimensions == 2);
  CHECK(preprocess(Sample(counts), {5, 100, std::vector<Index>{0, 2, 3, 4}, 30, 3}).genes ==
        std::vector<Index>{2, 3, 4});
  CHECK_THROWS_WITH(preprocess(Sample(counts), {7, 100, {}, 30, 3}), ContainsSubstring("Only 2 genes"));
  CHECK_THROWS_WITH(preprocess(Sample(counts), {6, 100, {}, 30, 5}),
                    ContainsSubstring("too few for neighbourhoods of 5"));
}

TEST_CASE("Cells shallow in either layer are left out, even where they are most of the file") {
  PerLayer<std::vector<float>> depth{{1000, 900, 1100, 1000, 101}, {200, 210, 19, 0, 200}};
  for (const Layer layer : layers) depth[layer].resize(50, 2);
  const std::vector<Index> one(50);
  CHECK(deep_enough(depth, 0.1, one, one, 1) == std::vector<Index>{0, 1, 4});
  CHECK(deep_enough(depth, 0, one, one, 1).size() == 49);
}

TEST_CASE("A cell is judged against its own sample and group, and most of a group is never left out") {
  std::vector<float> molecules(30, 1500);
  std::vector<Index> kind(30);
  std::fill_n(molecules.begin(), 10, 100);
  std::fill_n(kind.begin(), 10, 1);
  molecules[0] = 9;
  molecules[29] = 140;
  const std::vector<Index> one(30);
  CHECK(deep_enough({molecules, molecules}, 0.1, kind, one, 2) == sequence(1, 29));
  CHECK(deep_enough({molecules, molecules}, 0.1, one, kind, 2) == sequence(1, 29));
  CHECK(deep_enough({molecules, molecules}, 0.1, one, kind, 1) == sequence(10, 29));
  std::fill_n(molecules.begin(), 20, 100);
  CHECK(deep_enough({molecules, molecules}, 0.1, one, one, 2).size() == 30);
}

TEST_CASE("Variable genes stand out among genes of their own mean") {
  const std::vector<MeanVariance> genes{{1, 1}, {1, 1.1}, {1, 3}, {1, 1.2}, {50, 500}, {50, 510}, {50, 900}, {50, 505}};
  CHECK(most_variable(genes, 2) == std::vector<Index>{2, 6});
}

TEST_CASE("Smoothing averages over neighbours in either direction, each as often as it was drawn") {
  const Graph graph = neighbourhoods(nearest_neighbours({1, {0, 1, 3, 10}}, 1));
  const Panel values{splat(0), splat(3), splat(9), splat(1)};
  const auto smoothed = [&](const std::vector<float>& times) {
    const Panel result = Smoother(graph).resampled(times)(values);
    return draws(4, [&](Index cell) { return std::round(1000.0 * result[cell][5]) / 1000; });
  };
  CHECK(smoothed({1, 1, 1, 1}) == std::vector<double>{1.5, 4, 4.333, 5});
  CHECK(smoothed({1, 3, 0, 0}) == std::vector<double>{2.25, 2.25, 3, 0});
}

TEST_CASE("Neighbour descent finds nearly all exact neighbours, and the same ones each time") {
  Points points = random_points(1200, 12, random_for(GENERATE(1, 2)));
  // Repeated cells must not trap it.
  std::copy_n(points.coordinates.begin(), 12 * 50, points.coordinates.begin() + 12 * 100);
  const Neighbours exact = nearest_among(points, points, 21);
  const Neighbours found = descended_neighbours(points, 20);
  double hits = 0;
  for (Index cell = 0; cell < points.cells(); ++cell) {
    const std::span own(&found.index[found.start[cell]], 20);
    REQUIRE(std::set(own.begin(), own.end()).size() == 20);
    REQUIRE(std::ranges::count(own, cell) == 0);
    exact.each(cell, [&](Index other, float) { hits += static_cast<double>(std::ranges::count(own, other)); });
  }
  CHECK(hits / (20.0 * points.cells()) >= 0.98);
  CHECK(descended_neighbours(points, 20).index == found.index);
}

TEST_CASE("Smoothing patch by patch gives each cell's plain mean") {
  const Points points = random_points(3000, 2, random_for(4));
  const Smoother smoother(neighbourhoods(nearest_neighbours(points, 4)));
  Panel values;
  for (Index cell = 0; cell < points.cells(); ++cell) values.push_back(splat(points[cell][0]));
  const Panel found = smoother(values);
  const std::vector<float> plain = smooth(smoother.weights(), gene_major({values}, sequence(0, 1)));
  double worst = 0;
  for (Index cell = 0; cell < points.cells(); ++cell)
    worst = std::max<double>(worst, std::abs(found[cell][3] - plain[cell]));
  CHECK(worst < 1e-5);
}

TEST_CASE("Connectivities are symmetric, and full towards the nearest neighbour") {
  const Neighbours neighbours = nearest_neighbours(random_points(80, 3, random_for(1)), 9);
  const Rows weights = rows_from(connectivities(neighbours));
  for (Index cell = 0; cell < 80; ++cell) {
    CHECK_THAT(weights[cell][neighbours.index[neighbours.start[cell]]], WithinAbs(1, 1e-6));
    for (Index other = 0; other < 80; ++other) REQUIRE(weights[cell][other] == weights[other][cell]);
  }
}

TEST_CASE("UMAP separates clusters that overlap on the first two axes") {
  constexpr Index cells = 240;
  Points points = random_points(cells, 6, random_for(1));
  for (Index cell = 0; cell < cells; ++cell) points.coordinates[cell * 6 + 2 + cell % 4] += 12;
  const Neighbours on_map = nearest_neighbours(umap(points, nearest_neighbours(points, 14), 0), 5);
  const auto same_cluster = draws(5 * cells, [&](Index edge) { return on_map.index[edge] % 4 == edge / 5 % 4; });
  CHECK(average(same_cluster) > 0.97);
}

TEST_CASE("Axes from a part of the cells give all cells nearly their exact leading scores") {
  const PackedCounts counts =
      simulated_counts({.cells = 1001, .genes = 60, .scenario = "branching", .depth = 1, .size = 10});
  const Sample sample(counts);
  const auto scores = [&](Index most_cells) {
    return expression_scores(SplicedBlocks(sample), sequence(0, 60), normalising_factors(cell_depths(counts).spliced),
                             5, most_cells);
  };
  const auto first_axis = [](const Points& points) {
    std::vector<float> values(points.cells());
    for (Index cell = 0; cell < values.size(); ++cell) values[cell] = points[cell][0];
    return values;
  };
  const std::vector<float> exact = first_axis(scores(2000));
  const std::vector<float> found = first_axis(scores(600));
  CHECK(found != exact);
  CHECK(std::abs(pearson(found, exact)) > 0.99);
  CHECK_THAT(deviation(found, 0), WithinRel(deviation(exact, 0), 0.02F));
  CHECK_THAT(mean(found), WithinAbs(0, 1e-4));
}

}  // namespace velosplit::test
