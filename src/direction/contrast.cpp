#include "direction/contrast.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "stats/adjust.hpp"
#include "stats/random.hpp"
#include "stats/student.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr Index halves_in_repeat = 4;
constexpr Index no_half = halves_in_repeat;

/// One group's cells in each half.
using Members = std::array<std::vector<Index>, halves_in_repeat>;

std::vector<Index> halves_of_samples(const ContrastDesign& design, Random random) {
  std::array<std::vector<Index>, 2> samples;
  for (Index cell = 0; cell < design.sample.size(); ++cell) {
    std::vector<Index>& own = samples.at(design.condition[cell]);
    if (std::ranges::count(own, design.sample[cell]) == 0) own.push_back(design.sample[cell]);
  }
  std::vector<Index> half(samples[0].size() + samples[1].size(), no_half);
  const std::size_t taken = 2 * (std::min(samples[0].size(), samples[1].size()) / 2);
  for (Index condition = 0; condition < 2; ++condition) {
    random.shuffle(samples.at(condition));
    for (Index at = 0; at < taken; ++at) half.at(samples.at(condition)[at]) = 2 * condition + at % 2;
  }
  return half;
}

/// Each half's cells come in a random order.
std::map<Index, Members> members_by_group(const ContrastDesign& design, Index repeat) {
  const Random random = Random(design.seed, Purpose::conditions).at(repeat);
  const std::vector<Index> half_of_sample = halves_of_samples(design, random.at(0));
  std::vector<Index> cells = sequence(0, static_cast<Index>(design.group.size()));
  random.at(1).shuffle(cells);
  std::map<Index, Members> members;
  for (const Index cell : cells) {
    Members& own = members[design.group[cell]];
    const Index first = 2 * design.condition[cell];
    const Index smaller = own.at(first).size() > own.at(first + 1).size() ? first + 1 : first;
    const Index half = design.sample.empty() ? smaller : half_of_sample[design.sample[cell]];
    if (half != no_half) own.at(half).push_back(cell);
  }
  return members;
}

/// Each cell comes down to the shallowest of the four that have its rank.
void match_depths(Members members, const std::vector<float>& depth, std::vector<float>& kept) {
  for (std::vector<Index>& cells : members)
    std::ranges::stable_sort(cells, {}, [&](Index cell) { return depth[cell]; });
  for (std::size_t rank = 0; rank < members[0].size(); ++rank) {
    float least = infinity;
    for (const std::vector<Index>& cells : members) least = std::min(least, depth[cells[rank]]);
    for (const std::vector<Index>& cells : members)
      kept[cells[rank]] = depth[cells[rank]] > least ? least / depth[cells[rank]] : 1;
  }
}

/// The mean over one condition's halves, with its variance and the degrees of freedom of that.
struct MeanFlow {
  double mean = 0;
  double variance = 0;
  double freedom = 0;
};

// Two halves are independent, so a quarter of their squared difference estimates the variance of their mean, and more
// repeats can only lower that. Repeats share their units: two of the squares correlate by about 1 / (units - 1).
MeanFlow mean_flow(const std::vector<const float*>& repeats, Index condition, Index units) {
  const auto count = static_cast<double>(repeats.size());
  MeanFlow flow{.freedom = count / (1 + (count - 1) / (units - 1))};
  for (const float* halves : repeats) {
    const float* own = halves + 2 * std::size_t{condition};
    flow.mean += (own[0] + own[1]) / 2 / count;
    flow.variance += (own[0] - own[1]) * (own[0] - own[1]) / 4 / count;
  }
  return flow;
}

/// By Student's t: the halves are matched, so those of two conditions that do not differ have one variance.
Contrast contrast_of(const std::vector<float>& flows, const std::vector<Index>& units) {
  std::vector<const float*> repeats;
  for (std::size_t at = 0; at < flows.size(); at += halves_in_repeat)
    if (!std::isnan(flows[at] + flows[at + 1] + flows[at + 2] + flows[at + 3])) repeats.push_back(&flows[at]);
  if (repeats.size() * 2 * halves_in_repeat <= flows.size()) return {};
  const MeanFlow first = mean_flow(repeats, 0, units.at(0));
  const MeanFlow second = mean_flow(repeats, 1, units.at(1));
  const double variance = first.variance + second.variance;
  if (variance == 0) return {};
  const double freedom = 4 / (1 / first.freedom + 1 / second.freedom);
  const double difference = second.mean - first.mean;
  const double reach = student_975(freedom) * std::sqrt(variance);
  const double correlation = difference / std::sqrt(difference * difference + freedom * variance);
  return {static_cast<float>(first.mean),
          static_cast<float>(second.mean),
          static_cast<float>(difference),
          static_cast<float>(std::max(-2.0, difference - reach)),
          static_cast<float>(std::min(2.0, difference + reach)),
          std::pow(10.0, correlation_log10_p(correlation, freedom))};
}

}  // namespace

std::vector<MatchedHalf> matched_halves(const ContrastDesign& design, Index repeat) {
  std::vector<MatchedHalf> halves(halves_in_repeat);
  PerLayer<std::vector<float>> kept = design.depth;
  for (auto& [group, members] : members_by_group(design, repeat)) {
    const std::size_t fewest = std::ranges::min(members, {}, &std::vector<Index>::size).size();
    for (Index half = 0; half < halves_in_repeat; ++half) {
      members.at(half).resize(fewest);
      halves[half].cells.insert(halves[half].cells.end(), members.at(half).begin(), members.at(half).end());
    }
    for (const Layer layer : layers) match_depths(members, design.depth[layer], kept[layer]);
  }
  for (MatchedHalf& half : halves) {
    std::ranges::sort(half.cells);
    for (const Layer layer : layers) half.kept[layer] = picked(kept[layer], half.cells);
  }
  return halves;
}

std::vector<Contrast> contrasts(const std::vector<FlowInHalves>& boundaries) {
  std::vector<Contrast> found;
  std::vector<double> p;
  for (const auto& [flows, units] : boundaries) {
    found.push_back(contrast_of(flows, units));
    if (!std::isnan(found.back().p)) p.push_back(found.back().p);
  }
  const std::vector<double> adjusted = adjusted_p(p);
  auto next = adjusted.begin();
  for (Contrast& contrast : found)
    if (!std::isnan(contrast.p)) contrast.adjusted_p = *next++;
  return found;
}

}  // namespace velosplit
