#include "selection/markers.hpp"

#include <utility>

#include "base/simd.hpp"

namespace velosplit {

std::vector<std::vector<float>> wilcoxon_scores(const GeneCounts& counts, const std::vector<float>& depth,
                                                const std::vector<Index>& group, Index groups) {
  const double cells = counts.width;
  std::vector<double> members(groups);
  for (const Index own : group) ++members[own];
  std::vector<std::vector<float>> scores(groups);
  std::vector<std::pair<double, Index>> values;
  for (Index gene = 0; gene < counts.lists(); ++gene) {
    values.clear();
    counts.each(
        gene, [&](Index cell, std::uint32_t count) { values.emplace_back(count / double{depth[cell]}, group[cell]); });
    std::ranges::sort(values);
    // The zeros all tie, so only how far the other cells rank above them needs adding up.
    const double zeros = cells - static_cast<double>(values.size());
    const double zero_rank = (zeros + 1) / 2;
    std::vector<double> above(groups);
    for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
      while (end < values.size() && values[end].first == values[first].first) ++end;
      const double rank = zeros + static_cast<double>(first + end + 1) / 2;
      for (std::size_t at = first; at < end; ++at) above[values[at].second] += rank - zero_rank;
    }
    for (Index own = 0; own < groups; ++own) {
      const double excess = above[own] + members[own] * (zero_rank - (cells + 1) / 2);
      const double variance = members[own] * (cells - members[own]) * (cells + 1) / 12;
      scores[own].push_back(variance > 0 ? static_cast<float>(excess / std::sqrt(variance)) : missing);
    }
  }
  return scores;
}

}  // namespace velosplit
