#include "pseudotime/stability.hpp"

#include <cmath>

#include "base/simd.hpp"
#include "stats/summary.hpp"

namespace velosplit {

RankAgreement compare_orderings(std::vector<float> reference, std::vector<float> refit) {
  for (std::size_t cell = 0; cell < reference.size(); ++cell) {
    if (std::isnan(reference[cell]) || std::isnan(refit[cell])) reference[cell] = refit[cell] = missing;
  }
  const std::vector<float> before = normalised_ranks(reference);
  const std::vector<float> after = normalised_ranks(refit);
  std::vector<float> moved(before.size());
  for (std::size_t cell = 0; cell < moved.size(); ++cell) moved[cell] = std::abs(after[cell] - before[cell]);
  return {pearson(before, after), mean(moved), after};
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
