#include "coherence/gene_shares.hpp"
#include "coherence/replicate.hpp"
#include "coherence/seed_agreement.hpp"
#include "support.hpp"
#include "velocity/local_coherence.hpp"

namespace velosplit::test {

TEST_CASE("The cosine counts a gene that one half lacks as zero, and a zero vector as no agreement") {
  // Three cells. Genes 1 and 4 are shared; gene 2 is the first half's alone and gene 7 the second's.
  const Velocities first_a{{1, 2}, {1, 0, 2, 2, 0, 0}};
  const Velocities second_a{{1}, {3, 1, -1}};
  const Velocities first_b{{4}, {2, 0, 0}};
  const Velocities second_b{{4, 7}, {0, 1, 0, 4, 0, 0}};
  const std::vector<Pairing> pairings{{1, 2, 0}};
  const std::vector blocks{cosine_sums(first_a, second_a, 3, pairings), cosine_sums(first_b, second_b, 3, pairings)};
  const Cosines found = cosines(blocks, pairings);
  CHECK(found.cell == std::vector<float>{0.2F, 0, -1});
  CHECK_THAT(found.paired[0][0], WithinAbs(3 / (3 * std::sqrt(2)), 1e-6));
  CHECK_THAT(found.paired[0][2], WithinAbs(0.6, 1e-6));
  CHECK_THAT(found.contribution[0], WithinAbs(-0.8 / 3, 1e-6));
  CHECK(found.contribution[1] == 0);
  CHECK(blocks[0].either == 2);
  CHECK(blocks[1].genes == std::vector<Index>{4});
  CHECK_THAT(blocks[0].agreement[0], WithinAbs(-0.5, 1e-6));
}

TEST_CASE("A shuffle is a permutation that keeps cells within their strata") {
  const Index strata_count = GENERATE(1U, 2U, 9U);
  Random random = random_for(strata_count);
  std::vector<Index> strata(500);
  for (Index& stratum : strata) stratum = random.below(strata_count);
  const Pairing pairing = shuffled_pairing(strata, 1, 0, 0);
  CHECK(std::ranges::is_permutation(pairing, sequence(0, 500)));
  for (Index cell = 0; cell < 500; ++cell) REQUIRE(strata[pairing[cell]] == strata[cell]);
  CHECK(average(draws(500, [&](Index cell) { return pairing[cell] == cell; })) < 0.05);
  CHECK(pairing != shuffled_pairing(strata, 1, 1, 0));
}

TEST_CASE("Local coherence is the mean correlation with the neighbours, and is not clipped") {
  // Cells 0 to 2 are (1, 2, 3), (3, 2, 1) and (1, 3, 2); cell 3 is constant.
  const CellVectors velocity(std::vector<float>{1, 3, 1, 5, 2, 2, 3, 5, 3, 1, 2, 5}, 4);
  const std::vector<float> found = local_coherence(velocity, nearest_neighbours(random_points(4, 2, random_for(1)), 3));
  CHECK_THAT(found[0], WithinAbs((-1 + 0.5) / 2, 1e-6));
  CHECK_THAT(found[1], WithinAbs((-1 - 0.5) / 2, 1e-6));
  CHECK(std::isnan(found[3]));
}

TEST_CASE("Seed pairs are tested with Bonferroni's correction, and only positive ones count") {
  const std::vector<SeedPair> pairs = seed_agreement({{1, 2, 3, 4}, {1, 2, 3, 4.1F}, {4, 3, 2, 1}});
  REQUIRE(pairs.size() == 3);
  // On two degrees of freedom, p = 1 - |r|.
  CHECK_THAT(pairs[0].pearson.log10_p, WithinAbs(std::log10(3 * (1 - pairs[0].pearson.value)), 1e-3));
  CHECK(pairs[0].pearson.significant);
  CHECK(pairs[1].pearson.value == -1);
  CHECK_FALSE(pairs[1].pearson.significant);
  CHECK_THAT(pairs[1].uncentred.value, WithinAbs(20.0 / 30, 1e-6));
  CHECK(seed_agreement({{1, 2, 3}}).empty());
}

TEST_CASE("Genes' shares of the cosine add up over splits, and speed counts as unseen in genes that few splits use") {
  const std::vector<SplitGenes> splits{
      {{1, 2}, {0.125F, 0.25F}, {0.5F, 1}}, {{2, 5}, {0.5F, 0.125F}, {0, 1}}, {{2}, {0}, {0.5F}}};
  const GeneShares shares = gene_shares(splits);
  CHECK(shares.gene == std::vector<Index>{2, 1, 5});
  CHECK(shares.share == std::vector<float>{0.75F, 0.125F, 0.125F});
  CHECK(shares.agreement == std::vector<float>{0.5F, 0.5F, 1});
  CHECK(shares.carrying_half == 1);
  const UnseenSpeed unseen = unseen_speed({1, 2, 9}, {1, 1, 3, 3, 4, 4}, splits);
  CHECK_THAT(unseen.share, WithinAbs(17.0 / 26, 1e-6));
  CHECK(unseen.genes == std::vector<Index>{9});
}

}  // namespace velosplit::test
