#include "velocity/steady_state/upper_tail.hpp"

#include <array>
#include <numeric>

namespace velosplit {
namespace {

Lanes as_floats(IntLanes bits) { return __builtin_bit_cast(Lanes, bits); }

VELOSPLIT_KERNEL Lanes count_reaching(const Panel& values, const std::vector<float>& times, Lanes cut) {
  Lanes count{};
  const float* weight = times.data();
  for (const Lanes& row : values) {
    const Lanes drawn = splat(*weight++);
    count += row >= cut ? drawn : Lanes{};
  }
  return count;
}

/// Drops the rows that have no lane in [low, high), and returns how many of them reach `high`.
VELOSPLIT_KERNEL Lanes drop_settled(Panel& values, std::vector<float>& times, Lanes low, Lanes high) {
  using Quarters = std::array<Float4, 4>;
  const auto lows = __builtin_bit_cast(Quarters, low);
  const auto highs = __builtin_bit_cast(Quarters, high);
  Quarters above{};
  Lanes* rows = values.data();
  float* weights = times.data();
  std::size_t kept = 0;
  for (std::size_t at = 0, end = values.size(); at < end; ++at) {
    const auto row = __builtin_bit_cast(Quarters, rows[kept] = rows[at]);
    const float weight = weights[kept] = weights[at];
    Int4 open{};
    for (int part = 0; part < 4; ++part) open |= (row[part] >= lows[part]) & (row[part] < highs[part]);
    // No branch: whether a row stays cannot be predicted.
    const auto stays = static_cast<int>(any(open));
    const Float4 dropped = weight * static_cast<float>(1 - stays) - Float4{};
    for (int part = 0; part < 4; ++part) above[part] += row[part] >= highs[part] ? dropped : Float4{};
    kept += stays;
  }
  values.resize(kept);
  return __builtin_bit_cast(Lanes, above);
}

}  // namespace

// The percentile lies between two order statistics, so the upper one is such a cut. Floats that are not negative sort
// as their bits do, so it can be found one bit at a time, for all lanes at once and without branches.
Lanes upper_tail_cut(Panel values, std::vector<float> times) {
  const auto count = static_cast<Index>(std::accumulate(times.begin(), times.end(), 0.0));
  const auto needed = static_cast<float>(count - divide_up(19 * (count - 1), 20));
  IntLanes cut{};
  Lanes dropped_above{};
  for (int bit = 30; bit >= 0; --bit) {
    const IntLanes trial = cut | (1 << bit);
    cut = dropped_above + count_reaching(values, times, as_floats(trial)) >= needed ? trial : cut;
    if (bit == 20 || bit == 16) {
      const Lanes high = as_floats(cut + (1 << bit));
      dropped_above += drop_settled(values, times, cut == 0 ? high : as_floats(cut), high);
    }
  }
  return as_floats(cut);
}

}  // namespace velosplit
