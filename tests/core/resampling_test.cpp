#include "intervals/portrait.hpp"
#include "pseudotime/diffusion.hpp"
#include "pseudotime/ordering.hpp"
#include "pseudotime/stability.hpp"
#include "support.hpp"

namespace velosplit::test {

TEST_CASE("A binned portrait counts every cell, under its bin's commonest group") {
  const BinnedPortrait portrait = bin_portrait({0, 0.1F, 0.2F, 32}, {0, 0, 0, 8}, {2, 5, 5, 1});
  CHECK(portrait.cells == std::vector<Index>{3, 1});
  CHECK(portrait.group == std::vector<Index>{5, 1});
  CHECK(portrait.column == std::vector<Index>{0, 31});
  CHECK(portrait.unspliced_step == 0.25F);
}

TEST_CASE("Diffusion pseudotime orders a path, and gives no time to cells cut off from the root") {
  Points points{1, {}};
  for (Index cell = 0; cell < 230; ++cell)
    points.coordinates.push_back(static_cast<float>(cell < 200 ? cell : cell + 1000));
  const auto time =
      diffusion_pseudotime(connectivities(nearest_neighbours(points, 8)), 0).value_or(std::vector<float>());
  REQUIRE(time.size() == 230);
  for (Index cell = 10; cell < 190; cell += 10) CHECK(time[cell] > time[cell - 10]);
  CHECK(time[0] == 0);
  CHECK(*std::max_element(time.begin(), time.begin() + 200) == 1);
  CHECK(std::all_of(time.begin() + 200, time.end(), [](float value) { return std::isnan(value); }));
}

TEST_CASE("Orderings are compared on the cells that both have") {
  const RankAgreement found = compare_orderings({1, 2, 3, 4, 5, missing, 0}, {20, 10, 30, 40, 50, 0, missing});
  CHECK_THAT(found.spearman, WithinAbs(1 - 6.0 * 2 / (5 * 24), 1e-6));
  CHECK_THAT(found.displacement, WithinAbs(0.1, 1e-6));
  CHECK(found.rank[0] == 0.25F);
  CHECK(std::isnan(found.rank[5]));
}

TEST_CASE("A rank interval spans 5 to 95% of the refits that held the cell") {
  const RankIntervals found = rank_intervals({{0, missing}, {1, missing}, {missing, missing}}, 2);
  CHECK(found.low[0] == 0.05F);
  CHECK(found.high[0] == 0.95F);
  CHECK(found.refits == std::vector<Index>{2, 0});
  CHECK(std::isnan(found.low[1]));
}

TEST_CASE("A refit has times for its own cells only, and failing is a result") {
  const SimulationOptions options{300, 80, "lineage", 5, 10, 1, 0};
  const PackedCounts counts = simulated_counts(options);
  const std::vector<float> truth = Simulation(options).cells().time;
  std::vector<Index> early = sequence(0, 300);
  std::erase_if(early, [&](Index cell) { return truth[cell] > 0.05; });
  const auto refit = [&](const std::vector<Index>& root, Index neighbours) {
    return order_subsample(counts, sequence(0, 300), {20, 2000, {}, 10, neighbours}, root, {1, 0, 0.8});
  };
  const Ordering ordering = refit(early, 15);
  std::vector<Index> timed = sequence(0, 300);
  std::erase_if(timed, [&](Index cell) { return std::isnan(ordering.time[cell]); });
  CHECK(timed == subsample(300, {1, 0, 0.8}));
  CHECK(timed.size() == 240);
  CHECK(compare_orderings(truth, ordering.time).spearman > 0.95);
  CHECK_THAT(refit({}, 15).failure, ContainsSubstring("root region"));
  CHECK_THAT(refit(early, 250).failure, ContainsSubstring("too few"));
}

}  // namespace velosplit::test
