#pragma once

#include <cstdint>
#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

/// What a bootstrap draws. Every block of genes sees the same resamples.
struct Resampling {
  std::uint32_t seed = 0;
  Index resamples = 0;
  /// Each cell's stratum or donor, numbered from 0 with none empty.
  std::vector<Index> unit;
  /// Whether whole units are drawn, rather than cells within each unit.
  bool whole_units = false;

  [[nodiscard]] Index units() const;
  /// How often each cell is drawn.
  [[nodiscard]] std::vector<float> draws(Index resample) const;
};

/// How refits become an interval.
struct IntervalRule {
  enum class Kind : std::uint8_t {
    /// Moved to put their median on the estimate: a resample smooths over fewer distinct cells, and the extra noise
    /// flattens its slope.
    percentile,
    /// With few donors the percentiles are too close together, so this takes Student's t on the standard error.
    student,
    /// Too few donors or resamples for any promise of coverage: the lowest and highest refit.
    range,
  };
  Kind kind = Kind::range;
  float standard_errors = 0;  ///< How many make up half of a symmetric interval.

  /// For a quantity that rests on this many of the units.
  static IntervalRule of(const Resampling& resampling, Index units);
  static IntervalRule of(const Resampling& resampling) { return of(resampling, resampling.units()); }
};

/// Missing refits are those that failed.
struct Spread {
  float low = 0;
  float high = 0;
  float mean = 0;
  float deviation = 0;
  float sign_kept = 0;  ///< The share of the other refits with the estimate's sign.
  Index failed = 0;
  bool is_range = false;  ///< By the rule, or because too few refits succeeded.
};

Spread spread_of(float estimate, const std::vector<float>& refits, const IntervalRule& rule);

constexpr float normal_975 = 1.959964F;

}  // namespace velosplit
