#include "forecast/extrapolation.hpp"

#include <algorithm>
#include <cmath>

#include "stats/summary.hpp"

namespace velosplit {
namespace {

double standard_error(const std::vector<float>& repeats) {
  return repeats.size() > 1 ? deviation(repeats, 1) / std::sqrt(static_cast<double>(repeats.size())) : 0;
}

/// A scale on which doublings gain about equally. The constants were set on simulations and thinned real data.
struct Scale {
  double (*to)(double);
  double (*from)(double);
  double kept;   ///< The share of the last gain that the next one repeats.
  double usual;  ///< A measured gain is noisy, so the rest is what a doubling usually gains.
  double miss;   ///< How far that rule is off, beyond the noise of the repeats.
};

Band doubled(std::vector<float> before, std::vector<float> now, const Scale& scale) {
  for (std::vector<float>* repeats : {&before, &now})
    for (float& value : *repeats) value = static_cast<float>(scale.to(value));
  const double gain = scale.kept * (mean(now) - mean(before)) + std::clamp(mean(now) / 3.0, 0.0, scale.usual);
  // More data does not make a fit less repeatable, so a loss is noise.
  const double next = mean(now) + (gain < 0 ? 0 : gain);
  const double noise = std::hypot((1 + scale.kept) * standard_error(now), scale.kept * standard_error(before));
  const double reach = 2 * std::hypot(noise, scale.miss);
  const auto back = [&](double value) { return static_cast<float>(scale.from(value)); };
  return {back(next), back(next - reach), back(next + reach)};
}

}  // namespace

Band measured(const std::vector<float>& repeats) {
  const auto reach = static_cast<float>(2 * standard_error(repeats));
  return {mean(repeats), mean(repeats) - reach, mean(repeats) + reach};
}

Band doubled_coherence(const std::vector<float>& before, const std::vector<float>& now, bool of_molecules) {
  const auto fisher = [](double cosine) { return std::atanh(std::clamp(cosine, -0.999, 0.999)); };
  return doubled(before, now, {fisher, [](double z) { return std::tanh(z); }, 0.6, of_molecules ? 0.07 : 0, 0.05});
}

Band doubled_signal(const std::vector<float>& before, const std::vector<float>& now) {
  const auto logged = [](double ratio) { return std::log(std::max(ratio, 0.1)); };
  return doubled(before, now, {logged, [](double value) { return std::exp(value); }, 0.7, 0, 0.1});
}

}  // namespace velosplit
