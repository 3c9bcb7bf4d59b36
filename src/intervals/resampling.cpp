#include "intervals/resampling.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd.hpp"
#include "stats/random.hpp"
#include "stats/student.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr Index fewest_donors = 5;
constexpr Index fewest_resamples = 100;

}  // namespace

Index Resampling::units() const { return std::ranges::max(unit) + 1; }

std::vector<float> Resampling::draws(Index resample) const {
  std::vector<std::vector<Index>> members(units());
  for (Index cell = 0; cell < unit.size(); ++cell) members[unit[cell]].push_back(cell);
  Random random = Random(seed, Purpose::bootstrap).at(resample);
  std::vector<float> times(unit.size());
  for (const std::vector<Index>& stratum : members) {
    if (whole_units) {
      for (const Index cell : members[random.below(static_cast<Index>(members.size()))]) ++times[cell];
    } else {
      for (std::size_t draw = 0; draw < stratum.size(); ++draw)
        ++times[stratum[random.below(static_cast<Index>(stratum.size()))]];
    }
  }
  return times;
}

IntervalRule IntervalRule::of(const Resampling& resampling, Index units) {
  const double donors = units;
  if (resampling.resamples < fewest_resamples || (resampling.whole_units && donors < fewest_donors)) return {};
  if (!resampling.whole_units) return {Kind::percentile, normal_975};
  return {Kind::student, static_cast<float>(student_975(donors - 1) * std::sqrt(donors / (donors - 1)))};
}

Spread spread_of(float estimate, const std::vector<float>& refits, const IntervalRule& rule) {
  const auto failed = static_cast<Index>(std::ranges::count_if(refits, [](float value) { return std::isnan(value); }));
  const bool is_range = rule.kind == IntervalRule::Kind::range || refits.size() - failed < fewest_resamples;
  const std::vector<float> ends =
      quantiles(refits, is_range ? std::vector<double>{0, 1} : std::vector{0.025, 0.975, 0.5});
  const float shift = is_range ? 0 : estimate - ends[2];
  Spread spread{ends[0] + shift, ends[1] + shift, mean(refits), deviation(refits, 1), 0, failed, is_range};
  if (!is_range && rule.kind == IntervalRule::Kind::student) {
    spread.low = estimate - rule.standard_errors * spread.deviation;
    spread.high = estimate + rule.standard_errors * spread.deviation;
  }
  const auto kept = std::ranges::count_if(
      refits, [&](float value) { return (value > 0 && estimate > 0) || (value < 0 && estimate < 0); });
  spread.sign_kept = spread.failed < refits.size()
                         ? static_cast<float>(kept) / static_cast<float>(refits.size() - spread.failed)
                         : missing;
  return spread;
}

}  // namespace velosplit
