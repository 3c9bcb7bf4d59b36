#include <numbers>

#include "pseudotime/branches.hpp"
#include "pseudotime/ordering.hpp"
#include "pseudotime/paths.hpp"
#include "pseudotime/principal_curve.hpp"
#include "pseudotime/stability.hpp"
#include "stats/spline.hpp"
#include "stats/summary.hpp"
#include "support.hpp"

namespace velosplit::test {
namespace {

/// Few distinct values, so that there are many ties, and some missing.
std::vector<float> tied_times(Index cells, Random random) {
  std::vector<float> times(cells);
  const Index levels = 2 + random.below(30);
  for (float& time : times) time = random.uniform() < 0.15 ? missing : static_cast<float>(random.below(levels));
  return times;
}

Ordering order(const Points& points, const std::string& trajectory, const Nodes& nodes, Index root) {
  return order_cells(points, nearest_neighbours(points, 8), {}, {trajectory, nodes, false, {root}});
}

/// A trunk along x, then two arms. Each of the three has 100 cells and two groups, and is 10 long.
struct Fork {
  Points points{2, {}};
  Nodes nodes{{}, 6};
  std::vector<float> length;

  Fork() {
    for (Index cell = 0; cell < 300; ++cell) {
      const float along = static_cast<float>(cell % 100) / 10;
      const float side = cell < 200 ? 0.6F : -0.6F;
      points.coordinates.push_back(cell < 100 ? along : 10 + 0.8F * along);
      points.coordinates.push_back(cell < 100 ? 0 : side * along);
      nodes.of_cell.push_back(cell / 50);
      length.push_back(cell < 100 ? along : 10 + along);
    }
  }
};

double length_of(const Forest& forest, const Points& points) {
  double sum = 0;
  for (std::size_t edge = 0; edge < forest.from.size(); ++edge)
    sum += std::sqrt(squared_distance(points[forest.from[edge]], points[forest.to[edge]], points.dimensions));
  return sum;
}

}  // namespace

TEST_CASE("Orderings are compared on the cells that both have") {
  const RankAgreement found = compare_orderings({1, 2, 3, 4, 5, missing, 0}, {20, 10, 30, 40, 50, 0, missing});
  CHECK(found.shared == 5);
  CHECK_THAT(found.spearman, WithinAbs(1 - 6.0 * 2 / (5 * 24), 1e-6));
  CHECK_THAT(found.displacement, WithinAbs(0.1, 1e-6));
  CHECK_THAT(found.pairwise, WithinAbs(0.9, 1e-6));
  CHECK(found.rank[0] == 0.25F);
  CHECK(std::isnan(found.rank[5]));
}

TEST_CASE("The rank measures equal a count over all pairs, ties included") {
  Random random = random_for(GENERATE(range(0, 40)));
  const Index cells = 12 + random.below(90);
  const std::vector<float> a = tied_times(cells, random.at(0));
  const std::vector<float> b = tied_times(cells, random.at(1));
  std::vector<Index> shared = sequence(0, cells);
  std::erase_if(shared, [&](Index cell) { return std::isnan(a[cell] + b[cell]); });
  const auto others = static_cast<double>(shared.size() - 1);
  const auto before = [](float x, float y) { return x == y ? 0.5 : static_cast<double>(x < y); };
  Rows ranks(2);
  double agreeing = 0;
  double moved = 0;
  for (const Index i : shared) {
    for (auto& rank : ranks) rank.push_back(0);
    for (const Index j : shared) {
      if (i == j) continue;
      ranks[0].back() += before(a[j], a[i]) / others;
      ranks[1].back() += before(b[j], b[i]) / others;
      agreeing += 1 - std::abs(before(a[j], a[i]) - before(b[j], b[i]));
    }
    moved += std::abs(ranks[0].back() - ranks[1].back());
  }
  const RankAgreement found = compare_orderings(a, b);
  CHECK_THAT(found.spearman, WithinAbs(correlation(ranks[0], ranks[1]), 1e-5));
  CHECK_THAT(found.displacement, WithinAbs(moved / (others + 1), 1e-6));
  CHECK_THAT(found.pairwise, WithinAbs(agreeing / others / (others + 1), 1e-6));
}

TEST_CASE("A rank interval spans 5 to 95% of the refits that held the cell") {
  const RankIntervals found = rank_intervals({{0, missing}, {1, missing}, {missing, missing}}, 2);
  CHECK(found.low[0] == 0.05F);
  CHECK(found.high[0] == 0.95F);
  CHECK(found.refits == std::vector<Index>{2, 0});
  CHECK(std::isnan(found.low[1]));
}

TEST_CASE("Every method orders a path, and gives no time to cells cut off from the root") {
  Points points{1, {}};
  Nodes nodes{{}, 5};
  for (Index cell = 0; cell < 230; ++cell) {
    points.coordinates.push_back(static_cast<float>(cell < 200 ? cell : cell + 1000));
    nodes.of_cell.push_back(cell / 50);
  }
  // A stray label must not join the two clouds.
  nodes.of_cell[199] = 4;
  const Ordering found = order(points, GENERATE("diffusion", "tree", "curves"), nodes, 0);
  const std::vector<float>& time = found.trajectory.time;
  REQUIRE(time.size() == 230);
  for (Index cell = 10; cell < 190; cell += 10) CHECK(time[cell] > time[cell - 10]);
  CHECK(quantiles(time, {0, 1}) == std::vector<float>{0, 1});
  CHECK(std::all_of(time.begin() + 200, time.end(), [](float value) { return std::isnan(value); }));
  CHECK(found.components == 2);
  CHECK(found.unreachable == 30);
  CHECK(found.tree.forest.to == std::vector<Index>{1, 2, 3});
}

TEST_CASE("A fork has two lineages, and time is the length from the root") {
  const Fork fork;
  const Ordering found = order(fork.points, GENERATE("tree", "curves"), fork.nodes, 0);
  REQUIRE(found.tree.lineages.size() == 2);
  CHECK(found.tree.lineages[0].back() == 3);
  CHECK(found.tree.lineages[1].back() == 5);
  CHECK(pearson(found.trajectory.time, fork.length) > 0.97);
}

TEST_CASE("From a root in the middle of a path, time runs both ways") {
  Fork fork;
  fork.points.coordinates.resize(400);
  fork.nodes.of_cell.resize(200);
  const std::vector<float> time = order(fork.points, GENERATE("tree", "curves"), fork.nodes, 75).trajectory.time;
  CHECK(time[0] > time[30]);
  CHECK(time[30] > time[75]);
  CHECK(time[75] < time[130]);
  CHECK(time[130] < time[199]);
}

TEST_CASE("No edge jumps a gap that the cells go round") {
  // A horseshoe whose two ends are closer to each other than to its middle.
  Points points{2, {}};
  Nodes nodes{{}, 3};
  for (Index cell = 0; cell < 300; ++cell) {
    const float angle = 1.8F * std::numbers::pi_v<float> * static_cast<float>(cell) / 300;
    points.coordinates.insert(points.coordinates.end(), {std::cos(angle), std::sin(angle)});
    nodes.of_cell.push_back(static_cast<Index>(cell >= 30) + static_cast<Index>(cell >= 270));
  }
  CHECK(order(points, "tree", nodes, 0).tree.lineages == std::vector<std::vector<Index>>{{0, 1, 2}});
}

TEST_CASE("Long groups are joined end to end, though the next branch's centre is nearer") {
  Fork fork;
  for (Index cell = 0; cell < 300; ++cell) fork.points.coordinates[2 * cell + 1] /= 8;
  const Ordering found =
      order_cells(fork.points, nearest_neighbours(fork.points, 60), {}, {"tree", fork.nodes, false, {0}});
  REQUIRE(found.tree.lineages.size() == 2);
  CHECK(found.tree.lineages[0].end()[-2] == 2);
  CHECK(found.tree.lineages[1].end()[-2] == 4);
}

TEST_CASE("A terminal group is a tip, and an edge that goes round it crosses a gap") {
  const Fork fork;
  const Neighbours neighbours = nearest_neighbours(fork.points, 20);
  const auto gaps = [](const GroupTree& tree) {
    return std::ranges::count(tree.doubts, true, &EdgeDoubt::crosses_gap);
  };
  const auto tree_with = [&](const Guidance& guidance) {
    return order_cells(fork.points, neighbours, {}, {"diffusion", fork.nodes, false, {0}, false, {}, guidance}).tree;
  };
  const GroupTree plain = tree_with({});
  CHECK(gaps(plain) == 0);
  CHECK(tree_with({{0, 3, 5}}).lineages == plain.lineages);
  const GroupTree cut = tree_with({{2}});
  CHECK(std::ranges::count(cut.forest.from, 2) + std::ranges::count(cut.forest.to, 2) == 1);
  CHECK(gaps(cut) == 1);
  CHECK(tree_with({{5}, {{}, {}, {}, {}, {0}, {4}}}).lineages.back() == std::vector<Index>{0, 4, 5});
}

TEST_CASE("An edge has a rival if another link of about its length could take its place") {
  const double height = GENERATE(0.9, 0.1);
  Points points = random_points(900, 2, random_for(1));
  Nodes nodes{{}, 3};
  for (Index cell = 0; cell < 900; ++cell) {
    nodes.of_cell.push_back(cell % 3);
    points.coordinates[2 * cell] += 2 * static_cast<float>(cell % 3);
    points.coordinates[2 * cell + 1] += cell % 3 == 1 ? 4 * static_cast<float>(height) : 0;
  }
  for (const EdgeDoubt& doubt : order(points, "diffusion", nodes, 0).tree.doubts)
    CHECK(doubt.rival.size() == (height > 0.5 ? 2 : 0));
}

TEST_CASE("Failing is a result") {
  const Fork fork;
  const Neighbours neighbours = nearest_neighbours(fork.points, 8);
  CHECK_THAT(order_cells(fork.points, neighbours, {}, {"diffusion", fork.nodes}).failure,
             ContainsSubstring("root region"));
  CHECK_THAT(order(fork.points, "curves", {std::vector<Index>(300), 1}, 0).failure,
             ContainsSubstring("no other group"));
}

TEST_CASE("A principal curve finds the angle along a noisy arc") {
  Random random = random_for(GENERATE(range(0, 4)));
  Points points = random_points(400, 5, random.at(0));
  std::vector<float> angle;
  std::vector<float> start;
  for (Index cell = 0; cell < 400; ++cell) {
    angle.push_back(static_cast<float>(random.uniform(0, 3.8)));
    points.coordinates[5 * cell] += 30 * std::cos(angle.back() - 0.33F);
    points.coordinates[5 * cell + 1] += 30 * std::sin(angle.back() - 0.33F);
    start.push_back(-points[cell][0]);
  }
  const std::vector<float> along = principal_curve(points, start);
  CHECK(pearson(along, angle) > 0.998);
  CHECK_THAT(std::ranges::max(along), WithinRel(30 * 3.8, 0.06));
}

TEST_CASE("A smoothing spline keeps a line, and its smoother's trace is the freedom asked for") {
  constexpr Index count = 41;
  std::vector<float> x;
  std::vector<float> identity(std::size_t{count} * count);
  for (Index at = 0; at < count; ++at) {
    x.push_back(static_cast<float>(at));
    identity[at * count + at] = 1;
  }
  const std::vector<float> line = smoothing_spline(x, x, 5, count);
  const std::vector<float> smoother = smoothing_spline(x, identity, 5, count);
  double trace = 0;
  for (Index at = 0; at < count; ++at) {
    CHECK_THAT(line[at], WithinAbs(at, 1e-3));
    trace += smoother[at * count + at];
  }
  CHECK_THAT(trace, WithinAbs(5, 0.01));
}

TEST_CASE("The tree over cells is as short as Prim's") {
  const Points points = random_points(60, 3, random_for(GENERATE(range(0, 10))));
  std::vector<float> nearest(60, infinity);
  std::vector<Index> outside = sequence(1, 60);
  double length = 0;
  for (Index added = 0; !outside.empty(); std::erase(outside, added)) {
    for (const Index cell : outside)
      nearest[cell] = std::min(nearest[cell], squared_distance(points[cell], points[added], 3));
    added = std::ranges::min(outside, {}, [&](Index cell) { return nearest[cell]; });
    length += std::sqrt(nearest[added]);
  }
  const Forest forest = cell_forest(nearest_neighbours(points, 30));
  CHECK(forest.from.size() == 59);
  CHECK_THAT(length_of(forest, points), WithinRel(length, 1e-5));
}

TEST_CASE("Edges are counted among the fits that hold both their ends") {
  const Forest chain{{1, 1, 1, 1}, {0, 1, 2}, {1, 2, 3}};
  const Forest skipping{{1, 0, 1, 1}, {0, 2}, {2, 3}};
  const Forest star{{1, 1, 1, 1}, {0, 1, 1}, {1, 2, 3}};
  const EdgeCounts counts = count_edges(chain, {chain, skipping, star});
  CHECK(counts.from == std::vector<Index>{0, 0, 1, 1, 2});
  CHECK(counts.to == std::vector<Index>{1, 2, 2, 3, 3});
  CHECK(counts.in_reference == std::vector<std::uint8_t>{1, 0, 1, 0, 1});
  CHECK(counts.fits == std::vector<Index>{2, 1, 2, 1, 2});
  CHECK(counts.of == std::vector<Index>{2, 3, 2, 2, 3});
  CHECK(counts.frequency[3] == 0.5F);
  CHECK(edge_jaccard(chain, chain) == 1);
  CHECK(edge_jaccard(chain, star) == 0.5F);
  CHECK(edge_jaccard(chain, skipping) == 0.5F);
}

TEST_CASE("k-means finds separate clouds, and a refit keeps their numbers") {
  Points points = random_points(200, 6, random_for(GENERATE(range(0, 6))));
  Nodes truth{{}, 4};
  for (Index cell = 0; cell < 200; ++cell) {
    truth.of_cell.push_back(cell % 4);
    points.coordinates[6 * cell] += 20 * static_cast<float>(cell % 4);
  }
  CHECK(k_means(points, 4, 0).of_cell == truth.of_cell);
  Nodes muddled = truth;
  std::fill_n(muddled.of_cell.begin(), 20, 1);
  CHECK(reclustered(points, muddled).of_cell == truth.of_cell);
}

TEST_CASE("With preprocessing held fixed, a half is placed on the whole counts' axes") {
  const PackedCounts counts = simulated_counts({300, 80, "lineage", 20, std::numeric_limits<double>::infinity(), 1, 0});
  const Sample all(counts);
  const Preprocessed whole = preprocess(all, {20, 2000, {}, 6, 15});
  const auto first_axis = [](const Preprocessed& found) {
    return draws(300, [&](Index cell) { return found.scores[cell][0]; });
  };
  const Preprocessed again = held_for_half(all, whole, all, 15);
  for (std::size_t at = 0; at < again.scores.coordinates.size(); ++at)
    CHECK_THAT(again.scores.coordinates[at], WithinAbs(whole.scores.coordinates[at], 0.02));
  const std::vector<float> poisson(80, infinity);
  const Preprocessed half = held_for_half(all, whole, Sample(counts, {{}, Half{{0, 0, {poisson, poisson}}, 0}}), 15);
  CHECK_THAT(covariance(first_axis(half), first_axis(whole)) / covariance(first_axis(whole), first_axis(whole)),
             WithinAbs(1, 0.1));
  CHECK(held_for_cells(whole, sequence(100, 200), 15).scores[0][2] == whole.scores[100][2]);
}

TEST_CASE("A branch is gained or lost with a tip, but not where a path only stops short") {
  const Lineages forked{{0, 1, 2}, {0, 1, 3}};
  CHECK(branch_changes(forked, {{0, 1, 2, 3}}).lost == std::vector<Index>{2});
  CHECK(branch_changes({{0, 1, 2, 3}}, forked).gained == std::vector<Index>{2});
  CHECK(branch_changes(forked, {{0, 1, 2}}).lost == std::vector<Index>{3});
  CHECK(branch_changes({{0, 1, 2}}, {{0, 1}}).lost.empty());
}

}  // namespace velosplit::test
