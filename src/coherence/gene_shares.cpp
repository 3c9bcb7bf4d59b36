#include "coherence/gene_shares.hpp"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "base/simd.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

struct Tally {
  Index gene = 0;
  double weight = 0;
  std::vector<float> agreements;
};

/// Puts the heaviest first, and returns the total weight.
double rank(std::vector<Tally>& tallies) {
  std::ranges::stable_sort(tallies, std::greater(), &Tally::weight);
  double total = 0;
  for (const Tally& tally : tallies) total += tally.weight;
  return total;
}

Index fewest_holding(const std::vector<Tally>& ranked, double weight) {
  Index count = 0;
  for (double held = 0; held < weight; ++count) held += ranked[count].weight;
  return count;
}

}  // namespace

GeneShares gene_shares(const std::vector<SplitGenes>& splits) {
  std::vector<Tally> tallies;
  std::unordered_map<Index, std::size_t> place;
  for (const SplitGenes& split : splits) {
    for (std::size_t at = 0; at < split.genes.size(); ++at) {
      const auto [entry, is_new] = place.emplace(split.genes[at], tallies.size());
      if (is_new) tallies.push_back({split.genes[at]});
      tallies[entry->second].weight += split.contribution[at];
      tallies[entry->second].agreements.push_back(split.agreement[at]);
    }
  }
  const double total = rank(tallies);
  GeneShares shares{.carrying_half = fewest_holding(tallies, total / 2)};
  for (const Tally& tally : tallies) {
    shares.gene.push_back(tally.gene);
    shares.agreement.push_back(mean(tally.agreements));
    shares.share.push_back(total > 0 ? static_cast<float>(tally.weight / total) : missing);
  }
  return shares;
}

UnseenSpeed unseen_speed(const std::vector<Index>& genes, const std::vector<float>& velocities,
                         const std::vector<SplitGenes>& splits) {
  std::unordered_map<Index, std::size_t> uses;
  for (const SplitGenes& split : splits) {
    for (const Index gene : split.genes) ++uses[gene];
  }
  const std::vector<float> squares = mean_squares(velocities, static_cast<Index>(genes.size()));
  std::vector<Tally> unseen;
  for (std::size_t at = 0; at < genes.size(); ++at) {
    if (2 * uses[genes[at]] < splits.size()) unseen.push_back({genes[at], squares[at]});
  }
  const double total = rank(unseen);
  UnseenSpeed found{total > 0 ? total / std::accumulate(squares.begin(), squares.end(), 0.0) : 0};
  unseen.resize(fewest_holding(unseen, 0.9 * total));
  for (const Tally& tally : unseen) found.genes.push_back(tally.gene);
  return found;
}

}  // namespace velosplit
