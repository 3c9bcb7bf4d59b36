#pragma once

#include <vector>

namespace velosplit {

/// Welch's statistic on the seeds' mean coherences. It is missing with one seed, or if the seeds do not vary.
struct SignalToRandom {
  float score = 0;
  float difference = 0;
  /// The score's own standard error, as a noncentral t's.
  float noise = 0;
  /// Whether the difference is too large for the informative genes to be one more draw of controls, by Student's 97.5th
  /// percentile. The score cannot say that: it averages the luck of the control sets, but not that of the one fixed
  /// set.
  bool beyond_noise = false;
};

/// Each list has a mean coherence for each seed. A seed's control sets are averaged.
SignalToRandom signal_to_random(const std::vector<float>& informative,
                                const std::vector<std::vector<float>>& control_sets);

/// Whether two scores differ by less than twice the standard error of their difference.
bool within_noise(const SignalToRandom& a, const SignalToRandom& b);

/// In degrees.
std::vector<float> angles_of(std::vector<float> cosines);

}  // namespace velosplit
