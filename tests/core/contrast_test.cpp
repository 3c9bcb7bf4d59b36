#include "direction/contrast.hpp"

#include <set>

#include "support.hpp"

namespace velosplit::test {
namespace {

/// The second condition is smaller and shallower, and has more samples.
ContrastDesign uneven_design(std::uint32_t seed, bool by_sample) {
  Random random = random_for(seed);
  ContrastDesign design{.seed = seed};
  for (Index cell = 0; cell < 600; ++cell) {
    const Index condition = random.uniform() < 0.3 ? 1 : 0;
    design.condition.push_back(condition);
    design.group.push_back(random.below(3 - condition));
    if (by_sample) design.sample.push_back(condition == 0 ? random.below(4) : 4 + random.below(7));
    for (const Layer layer : layers)
      design.depth[layer].push_back(static_cast<float>(random.uniform(100, 1000) / (1 + 2 * condition)));
  }
  return design;
}

std::vector<float> kept_depths(const ContrastDesign& design, const MatchedHalf& half, Layer layer, Index group) {
  std::vector<float> depths;
  for (Index at = 0; at < half.cells.size(); ++at)
    if (design.group[half.cells[at]] == group)
      depths.push_back(std::round(design.depth[layer][half.cells[at]] * half.kept[layer][at] * 8 + 0.01F));
  std::ranges::sort(depths);
  return depths;
}

TEST_CASE("matched halves share no cell or sample, and agree in each group's cells and depths") {
  const std::uint32_t seed = GENERATE(1U, 2U, 3U);
  const bool by_sample = GENERATE(false, true);
  const ContrastDesign design = uneven_design(seed, by_sample);
  const std::vector<MatchedHalf> halves = matched_halves(design, seed);
  std::set<Index> units;
  for (Index at = 0; at < 4; ++at) {
    std::set<Index> own;
    for (const Index cell : halves[at].cells) {
      REQUIRE(design.condition[cell] == at / 2);
      own.insert(by_sample ? design.sample[cell] : cell);
    }
    if (by_sample) CHECK(own.size() == 2);
    for (const Index unit : own) CHECK(units.insert(unit).second);
    for (const Layer layer : layers) {
      CHECK(std::ranges::max(halves[at].kept[layer]) <= 1);
      for (Index group = 0; group < 3; ++group)
        CHECK(kept_depths(design, halves[at], layer, group) == kept_depths(design, halves[0], layer, group));
    }
  }
  CHECK(halves[0].cells.size() > 30);
  CHECK(matched_halves(design, seed + 1)[0].cells != halves[0].cells);
}

TEST_CASE("with two samples in each condition, a contrast is Student's test of them") {
  // Of 0.6 and 0.8 against 0.1 and 0.3: t = -0.5 / sqrt(0.02) with 2 degrees of freedom, whose 97.5% point is 4.3027.
  const Contrast found = contrasts({{{0.6F, 0.8F, 0.1F, 0.3F, 0.8F, 0.6F, 0.1F, 0.3F}, {2, 2}}})[0];
  CHECK(std::abs(found.difference + 0.5) < 1e-6);
  CHECK(std::abs(found.high - (-0.5 + 4.3027 * std::sqrt(0.02))) < 1e-4);
  CHECK(std::abs(found.p - (1 - std::sqrt(12.5 / 14.5))) < 1e-6);
}

TEST_CASE("a flow that most repeats lack is not compared, and does not count among the tests") {
  const std::vector<Contrast> found = contrasts(
      {{{0.6F, missing, 0.1F, 0.3F, 0.8F, 0.6F, 0.1F, 0.3F}, {99, 99}}, {{0.6F, 0.8F, 0.1F, 0.3F}, {99, 99}}});
  CHECK(std::isnan(found[0].difference));
  CHECK(found[1].adjusted_p == found[1].p);
}

}  // namespace
}  // namespace velosplit::test
