#include "coherence/seed_agreement.hpp"

#include <algorithm>
#include <cmath>

#include "stats/student.hpp"
#include "stats/summary.hpp"

namespace velosplit {

std::vector<SeedPair> seed_agreement(const std::vector<std::vector<float>>& coherence_by_seed) {
  const auto seeds = static_cast<Index>(coherence_by_seed.size());
  const double tests = seeds * (seeds - 1.0) / 2;
  const auto tested = [&](float value, double degrees_of_freedom) {
    const double log10_p = std::min(correlation_log10_p(value, degrees_of_freedom) + std::log10(tests), 0.0);
    return TestedCorrelation{value, static_cast<float>(log10_p), value > 0 && log10_p < std::log10(0.05)};
  };
  std::vector<SeedPair> pairs;
  for (Index first = 0; first < seeds; ++first) {
    for (Index second = first + 1; second < seeds; ++second) {
      const std::vector<float>& a = coherence_by_seed[first];
      const std::vector<float>& b = coherence_by_seed[second];
      const auto cells = static_cast<double>(a.size());
      pairs.push_back(
          {first, second, tested(pearson(a, b), cells - 2), tested(uncentred_correlation(a, b), cells - 1)});
    }
  }
  return pairs;
}

}  // namespace velosplit
