#include "intervals/portrait.hpp"

#include <algorithm>
#include <map>

namespace velosplit {
namespace {

constexpr Index bins_across = 32;

float step_for(const std::vector<float>& values) { return std::max(std::ranges::max(values), 1e-3F) / bins_across; }

Index bin_of(float value, float step) { return std::min(bins_across - 1, static_cast<Index>(value / step)); }

}  // namespace

BinnedPortrait bin_portrait(const std::vector<float>& ms, const std::vector<float>& mu,
                            const std::vector<Index>& groups) {
  BinnedPortrait portrait{.spliced_step = step_for(ms), .unspliced_step = step_for(mu)};
  std::map<Index, std::map<Index, Index>> tallies;
  for (std::size_t cell = 0; cell < ms.size(); ++cell) {
    ++tallies[bin_of(mu[cell], portrait.unspliced_step) * bins_across + bin_of(ms[cell], portrait.spliced_step)]
             [groups[cell]];
  }
  for (const auto& [bin, by_group] : tallies) {
    portrait.column.push_back(bin % bins_across);
    portrait.row.push_back(bin / bins_across);
    portrait.cells.push_back(0);
    for (const auto& tally : by_group) portrait.cells.back() += tally.second;
    portrait.group.push_back(
        std::ranges::max_element(by_group, {}, [](const auto& tally) { return tally.second; })->first);
  }
  return portrait;
}

}  // namespace velosplit
