#include "selection/score.hpp"

#include <numbers>

#include "base/simd.hpp"
#include "stats/student.hpp"
#include "stats/summary.hpp"

namespace velosplit {

SignalToRandom signal_to_random(const std::vector<float>& informative,
                                const std::vector<std::vector<float>>& control_sets) {
  const std::vector<float> controls = mean_by_position(control_sets);
  const auto seeds = static_cast<double>(informative.size());
  const float difference = mean(informative) - mean(controls);
  const double first = std::pow(deviation(informative, 1), 2) / seeds;
  const double second = std::pow(deviation(controls, 1), 2) / seeds;
  if (!(first + second > 0)) return {missing, difference, missing, false};
  const double score = difference / std::sqrt(first + second);
  const double freedom = (seeds - 1) * std::pow(first + second, 2) / (first * first + second * second);
  std::vector<float> each;
  for (const std::vector<float>& means : control_sets) each.insert(each.end(), means.begin(), means.end());
  const auto sets = static_cast<double>(each.size());
  const double of_one_set = std::pow(deviation(each, 1), 2);
  // The informative genes' split noise averages out over the seeds, and the luck of their choice does not.
  const double of_one_more = std::max(0.0, of_one_set - seeds * first) + first + of_one_set / sets;
  return {static_cast<float>(score), difference, static_cast<float>(std::sqrt(1 + score * score / (2 * freedom))),
          difference > student_975(sets - 1) * std::sqrt(of_one_more)};
}

bool within_noise(const SignalToRandom& a, const SignalToRandom& b) {
  return std::abs(a.score - b.score) < 2 * std::hypot(a.noise, b.noise);
}

std::vector<float> angles_of(std::vector<float> cosines) {
  for (float& value : cosines) value = std::acos(value) * 180 / std::numbers::pi_v<float>;
  return cosines;
}

}  // namespace velosplit
