#include "pseudotime/stability.hpp"

#include <cmath>
#include <utility>

#include "base/simd.hpp"
#include "stats/summary.hpp"

namespace velosplit {

namespace {

template <typename Value>
double tied_pairs(const std::vector<Value>& sorted) {
  double pairs = 0;
  for (std::size_t at = 0, first = 0; at < sorted.size(); ++at) {
    if (sorted[at] != sorted[first]) first = at;
    pairs += static_cast<double>(at - first);
  }
  return pairs;
}

/// Merge-sorts the values, and returns how many pairs were out of order.
double sort_counting_swaps(std::vector<float>& values) {
  double swaps = 0;
  std::vector<float> merged(values.size());
  for (std::size_t run = 1; run < values.size(); run *= 2) {
    for (std::size_t first = 0; first < values.size(); first += 2 * run) {
      const std::size_t middle = std::min(values.size(), first + run);
      const std::size_t end = std::min(values.size(), middle + run);
      for (std::size_t to = first, left = first, right = middle; to < end; ++to) {
        const bool overtakes = right < end && (left == middle || values[right] < values[left]);
        if (overtakes) swaps += static_cast<double>(middle - left);
        merged[to] = values[overtakes ? right++ : left++];
      }
    }
    values.swap(merged);
  }
  return swaps;
}

/// Knight's method: once the cells are in the first order, the pairs that disagree are the second order's swaps.
float pairwise_agreement(std::vector<std::pair<float, float>> times) {
  if (times.size() < 2) return missing;
  std::ranges::sort(times);
  std::vector<float> first;
  std::vector<float> second;
  for (const auto& [before, after] : times) {
    first.push_back(before);
    second.push_back(after);
  }
  const double opposed = sort_counting_swaps(second);
  const double tied_in_one = tied_pairs(first) + tied_pairs(second) - 2 * tied_pairs(times);
  const auto cells = static_cast<double>(times.size());
  return static_cast<float>(1 - (opposed + tied_in_one / 2) / (cells * (cells - 1) / 2));
}

}  // namespace

RankAgreement compare_orderings(std::vector<float> reference, std::vector<float> refit) {
  std::vector<std::pair<float, float>> shared;
  for (std::size_t cell = 0; cell < reference.size(); ++cell) {
    if (std::isnan(reference[cell]) || std::isnan(refit[cell])) {
      reference[cell] = refit[cell] = missing;
    } else {
      shared.emplace_back(reference[cell], refit[cell]);
    }
  }
  const std::vector<float> before = normalised_ranks(reference);
  const std::vector<float> after = normalised_ranks(refit);
  std::vector<float> moved(before.size());
  for (std::size_t cell = 0; cell < moved.size(); ++cell) moved[cell] = std::abs(after[cell] - before[cell]);
  return {static_cast<Index>(shared.size()), pearson(before, after), mean(moved), pairwise_agreement(shared), after};
}

RankIntervals rank_intervals(const std::vector<std::vector<float>>& ranks, Index cells) {
  RankIntervals result;
  std::vector<float> held;
  for (Index cell = 0; cell < cells; ++cell) {
    held.clear();
    for (const std::vector<float>& refit : ranks) {
      if (!std::isnan(refit[cell])) held.push_back(refit[cell]);
    }
    const std::vector<float> ends = quantiles(held, {0.05, 0.95});
    result.low.push_back(ends[0]);
    result.high.push_back(ends[1]);
    result.refits.push_back(static_cast<Index>(held.size()));
  }
  return result;
}

}  // namespace velosplit
