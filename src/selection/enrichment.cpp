#include "selection/enrichment.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/simd.hpp"
#include "stats/random.hpp"

namespace velosplit {
namespace {

constexpr Index random_sets = 1000;
/// With fewer random sets above a score than this, splitting is the more precise.
constexpr Index fewest_above = 15;
constexpr Index population = 101;
constexpr Index lower_half = 51;

using Members = std::vector<Index>;

class Ranking {
 public:
  Ranking(const std::vector<float>& weights, std::size_t size)
      : weights_(weights), size_(size), miss_(1 / static_cast<double>(weights.size() - size)) {}

  /// The running sum's peak, and how many members lie up to it.
  [[nodiscard]] std::pair<double, Index> peak(const Members& members) const {
    const double scale = 1 / total(members);
    std::pair<double, Index> best{-1, 0};
    double sum = 0;
    for (Index at = 0; at < members.size(); ++at) {
      sum += weights_[members[at]];
      const double height = sum * scale - (members[at] - at) * miss_;
      if (height > best.first) best = {height, at + 1};
    }
    return best;
  }

  [[nodiscard]] double total(const Members& members) const {
    return std::accumulate(members.begin(), members.end(), 0.0,
                           [&](double sum, Index rank) { return sum + weights_[rank]; });
  }

  /// Floyd's draw without replacement.
  [[nodiscard]] Members random_set(Random& random) const {
    Members members;
    const auto genes = static_cast<Index>(weights_.size());
    for (Index last = genes - static_cast<Index>(size_); last < genes; ++last) {
      const Index drawn = random.below(last + 1);
      const auto place = std::ranges::lower_bound(members, drawn);
      if (place != members.end() && *place == drawn) {
        members.push_back(last);
      } else {
        members.insert(place, drawn);
      }
    }
    return members;
  }

  /// Tries a number of swaps of a member for another gene, and keeps those that leave the score above the level.
  VELOSPLIT_KERNEL Index mix(Members& members, double level, Index tries, Random& random) const {
    double sum = total(members);
    Index kept = 0;
    for (Index attempt = 0; attempt < tries; ++attempt) {
      const Index leaving = random.below(static_cast<Index>(size_));
      const Index old_rank = members[leaving];
      const Index new_rank = random.below(static_cast<Index>(weights_.size()));
      if (std::ranges::binary_search(members, new_rank)) continue;
      const Index place = replace(members, leaving, new_rank);
      const double new_sum = sum + weights_[new_rank] - weights_[old_rank];
      if (exceeds(members, new_sum, level)) {
        sum = new_sum;
        ++kept;
      } else {
        replace(members, place, old_rank);
      }
    }
    return kept;
  }

 private:
  /// Keeps the order, and returns the new member's place.
  static Index replace(Members& members, Index at, Index rank) {
    for (; at > 0 && members[at - 1] > rank; --at) members[at] = members[at - 1];
    for (; at + 1 < members.size() && members[at + 1] < rank; ++at) members[at] = members[at + 1];
    members[at] = rank;
    return at;
  }

  [[nodiscard]] bool exceeds(const Members& members, double total, double level) const {
    const double miss = miss_ * total;
    double sum = -level * total;
    for (Index at = 0; at < members.size(); ++at) {
      sum += weights_[members[at]];
      if (sum > (members[at] - at) * miss) return true;
    }
    return false;
  }

  const std::vector<float>& weights_;
  std::size_t size_;
  double miss_;
};

/// The expected log of the chance of a score at least as high as the `from_top`-th highest of the population.
double log_share(Index from_top) {
  double sum = 0;
  for (Index term = from_top; term <= population; ++term) sum -= 1.0 / term;
  return sum;
}

/// Each level keeps the upper half of a population of sets, and mixes copies of them above its median. Returns the
/// lower halves' scores, which ascend.
std::vector<double> ladder_to(double target, const Ranking& ranking, Random random) {
  std::vector<std::pair<double, Members>> sets(population);
  for (auto& set : sets) set.second = ranking.random_set(random);
  const auto size = static_cast<Index>(sets[0].second.size());
  std::vector<double> ladder;
  for (Index rung = 0; rung * log_share(lower_half) > std::log(least_p); ++rung) {
    for (auto& [score, members] : sets) score = ranking.peak(members).first;
    std::ranges::sort(sets);
    const double level = sets[lower_half - 1].first;
    if (!ladder.empty() && level <= ladder.back()) break;
    for (Index at = 0; at < lower_half; ++at) ladder.push_back(sets[at].first);
    if (level >= target) break;
    std::copy(sets.begin() + lower_half, sets.end(), sets.begin());
    // Near the highest possible score hardly any swap is kept, so the rounds are limited.
    for (Index kept = 0, round = 0; kept < population * size && round < 400; ++round) {
      for (auto& set : sets) kept += ranking.mix(set.second, level, divide_up(size, 4), random);
    }
  }
  return ladder;
}

double p_on(const std::vector<double>& ladder, double score) {
  const auto below = static_cast<Index>(std::ranges::lower_bound(ladder, score) - ladder.begin());
  const Index levels = below / lower_half;
  return std::max(least_p, std::exp(levels * log_share(lower_half) + log_share(population - below % lower_half + 1)));
}

}  // namespace

std::vector<Enrichment> enrich(const std::vector<float>& weights, const std::vector<std::vector<Index>>& sets,
                               std::uint32_t seed) {
  const Ranking ranking(weights, sets.at(0).size());
  const Random streams = Random(seed, Purpose::enrichment).at(sets[0].size());
  Random random = streams.at(0);
  std::vector<double> null(random_sets);
  for (double& score : null) score = ranking.peak(ranking.random_set(random)).first;
  const double null_mean = std::accumulate(null.begin(), null.end(), 0.0) / random_sets;

  std::vector<Enrichment> found;
  std::vector<std::pair<double, std::size_t>> rare;
  for (const Members& members : sets) {
    const auto [score, leading] = ranking.peak(members);
    const auto above = std::ranges::count_if(null, [&, own = score](double other) { return other >= own; });
    if (std::cmp_less(above, fewest_above)) rare.emplace_back(score, found.size());
    found.push_back({static_cast<float>(score), static_cast<float>(score / null_mean),
                     static_cast<double>(1 + above) / (1 + random_sets), leading});
  }
  if (rare.empty()) return found;
  const std::vector<double> ladder = ladder_to(std::ranges::max(rare).first, ranking, streams.at(1));
  for (const auto& [score, at] : rare) found[at].p = p_on(ladder, score);
  return found;
}

}  // namespace velosplit
