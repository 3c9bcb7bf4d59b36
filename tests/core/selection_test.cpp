#include <bit>

#include "selection/controls.hpp"
#include "selection/enrichment.hpp"
#include "selection/laplacian.hpp"
#include "selection/markers.hpp"
#include "selection/score.hpp"
#include "stats/adjust.hpp"
#include "support.hpp"

using namespace velosplit;
using namespace velosplit::test;

namespace {

double score_on(const Rows& transitions, const std::vector<float>& values) {
  const Chain chain = chain_among(sparse_from<float>(transitions), sequence(0, static_cast<Index>(values.size())));
  Panel panel(values.size());
  for (Index cell = 0; cell < values.size(); ++cell) panel[cell] = splat(values[cell]);
  return laplacian_scores(chain, panel)[0];
}

/// Walks down the whole ranking, one gene at a time.
double running_peak(const std::vector<float>& weights, const std::vector<Index>& members) {
  double total = 0;
  for (const Index rank : members) total += weights[rank];
  double height = 0;
  double peak = 0;
  for (Index rank = 0; rank < weights.size(); ++rank) {
    height += std::ranges::binary_search(members, rank) ? weights[rank] / total
                                                        : -1 / static_cast<double>(weights.size() - members.size());
    peak = std::max(peak, height);
  }
  return peak;
}

std::vector<float> falling_weights(Index genes) {
  std::vector<float> weights(genes);
  for (Index rank = 0; rank < genes; ++rank) weights[rank] = 1 + 30 / (static_cast<float>(rank) + 3);
  return weights;
}

std::vector<Index> random_members(Index genes, Index size, Random& random) {
  std::vector<Index> members = sequence(0, genes);
  random.shuffle(members);
  members.resize(size);
  std::ranges::sort(members);
  return members;
}

}  // namespace

TEST_CASE("the Laplacian score matches the worked example, whatever is added to a gene or the flow's direction") {
  const Rows forward{{0, .8, .2}, {.1, 0, .9}, {.6, .4, 0}};
  const std::vector stationary{0.262295082, 0.360655738, 0.377049180};
  const Chain chain = chain_among(sparse_from<float>(forward), {0, 1, 2});
  for (Index cell = 0; cell < 3; ++cell) CHECK_THAT(chain.stationary[cell], WithinAbs(stationary[cell], 1e-6));
  const Rows backward =
      make_rows(3, 3, [&](Index from, Index to) { return stationary[to] * forward[to][from] / stationary[from]; });
  CHECK_THAT(score_on(forward, {0, 1, 3}), WithinAbs(1.52285513, 1e-5));
  CHECK_THAT(score_on(forward, {10, 12, 16}), WithinAbs(1.52285513, 1e-5));
  CHECK_THAT(score_on(backward, {0, 1, 3}), WithinAbs(1.52285513, 1e-5));
  CHECK(std::isnan(score_on(forward, {7, 7, 7})));
}

TEST_CASE("a chain keeps the largest connected part of its cells, and settles even if it is periodic") {
  const Rows rows{{0, 1, 0, 0, 0}, {1, 0, 0, 0, 0}, {0, 0, 0, 1, 0}, {0, 0, .5, 0, .5}, {0, 0, 0, 1, 0}};
  const Chain chain = chain_among(sparse_from<float>(rows), sequence(0, 5));
  CHECK(chain.cells == std::vector<Index>{2, 3, 4});
  CHECK_THAT(chain.stationary[1], WithinAbs(0.5, 1e-6));
  CHECK_THROWS_WITH(chain_among(sparse_from<float>(rows), {0, 1, 4}), ContainsSubstring("fewer than three"));
}

TEST_CASE("A walk that is still draining after its last step says so") {
  const auto settles = [](double leak) {
    return chain_among(sparse_from<float>(Rows{{1 - leak, leak, 0}, {0, 0.5, 0.5}, {0, 0.5, 0.5}}), {0, 1, 2}).settled;
  };
  CHECK(settles(0.1));
  CHECK_FALSE(settles(1e-5));
}

TEST_CASE("Wilcoxon scores match a count over all pairs, ties included") {
  Random random = random_for(GENERATE(range(0U, 5U)));
  const Rows counts = make_rows(4, 40, [&](Index, Index) { return random.poisson(1.2); });
  std::vector<float> depth;
  std::vector<Index> group;
  for (Index cell = 0; cell < 40; ++cell) {
    depth.push_back(static_cast<float>(1 + random.below(3)));
    group.push_back(cell % 3);
  }
  const auto scores = wilcoxon_scores(sparse_from<std::uint32_t>(counts), depth, group, 4);
  for (Index gene = 0; gene < 4; ++gene) {
    double wins = 0;
    for (Index a = 0; a < 40; a += 3) {
      for (Index b = 0; b < 40; ++b) {
        const double gap = counts[gene][a] * depth[b] - counts[gene][b] * depth[a];
        if (group[b] != 0) wins += gap == 0 ? 0.5 : static_cast<double>(gap > 0);
      }
    }
    CHECK_THAT(scores[0][gene], WithinAbs((wins - 14 * 26 / 2.0) / std::sqrt(14 * 26 * 41 / 12.0), 1e-5));
    CHECK(std::isnan(scores[3][gene]));
  }
}

TEST_CASE("controls fill each bin twice over, from the nearest bin where it runs out") {
  // Informative genes at 0, 1/3 and 1 make the grid. Then come 5 candidates near 0, 1 near 1/3, 3 near 2/3, and 2
  // past 1.
  const std::vector<float> place{0, .33F, 1, .1F, .1F, .15F, -.5F, 0, .4F, .6F, .7F, .8F, 1.5F, .9F};
  const GeneFeatures features{place, std::vector<float>(14, .5F), std::vector<float>(14)};
  std::vector<Index> times(14);
  for (Index replicate = 0; replicate < 600; ++replicate) {
    const Controls controls = matched_controls(features, {0, 1, 2}, 3, replicate);
    REQUIRE(controls.exact == 5);
    for (const std::vector<Index>& genes : controls.sets) {
      REQUIRE(genes.size() == 3);
      REQUIRE((genes.front() <= 7 && genes.back() >= 12));
      for (const Index gene : genes) ++times[gene];
    }
  }
  // The bin at 1/3 takes its second control from either side alike.
  const std::vector<double> chance{0, 0, 0, .5, .5, .5, .5, .5, 1, 1 / 6., 1 / 6., 1 / 6., 1, 1};
  for (Index gene = 0; gene < 14; ++gene) CHECK_THAT(times[gene] / 600.0, WithinAbs(chance[gene], 0.07));
  CHECK_THROWS_WITH(matched_controls(features, {0, 1, 2, 3, 4}, 3, 0),
                    ContainsSubstring("need 10 controls, but the data has only 9"));
}

TEST_CASE("the score is Welch's statistic, and one more draw of controls seldom beats them") {
  const SignalToRandom found = signal_to_random({.5F, .6F, .7F}, {{0, .3F, .7F}, {.2F, .3F, .3F}});
  CHECK_THAT(found.score, WithinRel(0.3 / std::sqrt(0.05 / 3), 1e-5));
  CHECK(std::isnan(signal_to_random({.5F}, {{.1F}, {.2F}}).score));
  Random random = random_for(1);
  Index beating = 0;
  for (Index run = 0; run < 4000; ++run) {
    const double luck = random.normal();
    std::vector<float> informative;
    std::vector<std::vector<float>> controls(2);
    for (Index seed = 0; seed < 5; ++seed) {
      informative.push_back(static_cast<float>(luck + 0.3 * random.normal()));
      for (auto& means : controls) means.push_back(static_cast<float>(random.normal() + 0.3 * random.normal()));
    }
    beating += static_cast<Index>(signal_to_random(informative, controls).beyond_noise);
  }
  CHECK_THAT(beating / 4000.0, WithinAbs(0.025, 0.015));
}

TEST_CASE("enrichment scores and p-values match an enumeration of all sets") {
  const std::vector<float> weights = falling_weights(20);
  const std::vector<std::vector<Index>> sets{
      {0, 1, 2, 3, 4, 6}, {0, 1, 3, 4, 7, 9}, {0, 2, 5, 6, 11, 17}, {3, 8, 9, 12, 15, 19}};
  std::vector<double> all;
  for (Index bits = 0; bits < 1U << 20U; ++bits) {
    if (std::popcount(bits) != 6) continue;
    std::vector<Index> members = sequence(0, 20);
    std::erase_if(members, [&](Index rank) { return ((bits >> rank) & 1U) == 0; });
    all.push_back(running_peak(weights, members));
  }
  const std::vector<Enrichment> found = enrich(weights, sets, GENERATE(1U, 2U));
  for (Index at = 0; at < sets.size(); ++at) {
    const double score = running_peak(weights, sets[at]);
    const auto above = std::ranges::count_if(all, [&](double other) { return other >= score - 1e-12; });
    CHECK_THAT(found[at].score, WithinAbs(score, 1e-6));
    CHECK_THAT(found[at].normalised, WithinRel(score / average(all), 0.06));
    // Three standard errors of multilevel splitting at the smallest of these, which is near 1e-4.
    CHECK_THAT(std::log(found[at].p),
               WithinAbs(std::log(static_cast<double>(above) / static_cast<double>(all.size())), 1.2));
  }
  CHECK(found[0].leading == 6);
}

TEST_CASE("a p-value near 1e-8 matches the exact count of paths, and smaller ones stop at the floor") {
  constexpr Index genes = 300;
  constexpr Index size = 15;
  const std::vector<float> weights(genes, 1);
  std::vector<Index> members = sequence(0, size);
  for (Index& rank : members) rank *= 6;
  const double score = running_peak(weights, members);
  // With equal weights the running sum is a lattice path, and `below` is the chance of each point without a crossing.
  std::vector<double> below(size + 1);
  below[0] = 1;
  double crossed = 0;
  for (Index rank = 0; rank < genes; ++rank) {
    for (Index hits = size; hits-- > 0;) {
      const double moved = below[hits] * (size - hits) / (genes - rank);
      below[hits] -= moved;
      const double height = (hits + 1.0) / size - (static_cast<double>(rank) - hits) / (genes - size);
      (height >= score - 1e-9 ? crossed : below[hits + 1]) += moved;
    }
  }
  REQUIRE(crossed < 1e-7);
  const std::vector<Enrichment> found = enrich(weights, {members, sequence(0, size)}, GENERATE(1U, 2U));
  CHECK_THAT(std::log10(found[0].p), WithinAbs(std::log10(crossed), 0.7));
  CHECK(found[1].p == least_p);
}

TEST_CASE("p-values are uniform under random ranks") {
  Random random = random_for(4);
  std::vector<double> p;
  for (Index seed = 0; seed < 10; ++seed) {
    std::vector<std::vector<Index>> sets(200);
    for (auto& members : sets) members = random_members(300, 10 + seed, random);
    for (const Enrichment& found : enrich(falling_weights(300), sets, seed)) p.push_back(found.p);
  }
  for (const double level : {0.01, 0.05, 0.25, 0.5, 0.9}) {
    const auto below = std::ranges::count_if(p, [&](double value) { return value <= level; });
    CHECK_THAT(static_cast<double>(below) / 2000, WithinAbs(level, 3.3 * std::sqrt(level * (1 - level) / 2000)));
  }
}

TEST_CASE("Benjamini and Hochberg's adjustment matches a worked example") {
  const std::vector<double> adjusted = adjusted_p({0.04, 0.001, 0.9, 0.03, 0.035});
  const std::vector expected{0.05, 0.005, 0.9, 0.05, 0.05};
  for (Index at = 0; at < 5; ++at) CHECK_THAT(adjusted[at], WithinRel(expected[at], 1e-12));
}
