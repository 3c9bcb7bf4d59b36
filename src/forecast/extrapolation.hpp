#pragma once

#include <vector>

#include "base/simd.hpp"

namespace velosplit {

/// A value with its band. Missing if nothing could be measured.
struct Band {
  float value = missing;
  float low = missing;
  float high = missing;
};

/// The mean of repeated measurements, with two standard errors on each side.
Band measured(const std::vector<float>& repeats);

/// The coherence after one more doubling of the molecules or of the cells, from repeats of it before and after the last
/// one.
Band doubled_coherence(const std::vector<float>& before, const std::vector<float>& now, bool of_molecules);

/// The same for a directed signal.
Band doubled_signal(const std::vector<float>& before, const std::vector<float>& now);

}  // namespace velosplit
