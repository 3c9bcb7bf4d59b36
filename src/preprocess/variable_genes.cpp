#include "preprocess/variable_genes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace velosplit {
namespace {

constexpr int bin_count = 20;

std::vector<double> standardised_dispersions(std::span<const MeanVariance> genes) {
  const auto [lowest, highest] = std::ranges::minmax(genes, {}, &MeanVariance::mean);
  const double left = std::log1p(lowest.mean);
  const double width = (std::log1p(highest.mean) - left) / bin_count;

  std::vector<double> scores(genes.size());
  std::array<std::vector<Index>, bin_count> bins;
  for (Index gene = 0; gene < genes.size(); ++gene) {
    const auto [mean, variance] = genes[gene];
    if (mean <= 0 || variance <= 0) continue;
    scores[gene] = std::log(variance / mean);
    const int bin = width > 0 ? static_cast<int>(std::ceil((std::log1p(mean) - left) / width)) - 1 : 0;
    bins[std::clamp(bin, 0, bin_count - 1)].push_back(gene);
  }
  for (const std::vector<Index>& bin : bins) {
    if (bin.size() == 1) scores[bin[0]] = 1;
    if (bin.size() <= 1) continue;
    const auto size = static_cast<double>(bin.size());
    double centre = 0;
    for (const Index gene : bin) centre += scores[gene] / size;
    double squares = 0;
    for (const Index gene : bin) squares += (scores[gene] - centre) * (scores[gene] - centre);
    for (const Index gene : bin)
      scores[gene] = squares > 0 ? (scores[gene] - centre) / std::sqrt(squares / (size - 1)) : 0;
  }
  return scores;
}

}  // namespace

std::vector<Index> most_variable(std::span<const MeanVariance> genes, Index count) {
  std::vector<Index> chosen = sequence(0, static_cast<Index>(genes.size()));
  if (genes.size() <= count) return chosen;
  const std::vector<double> scores = standardised_dispersions(genes);
  std::vector<double> ranked = scores;
  std::ranges::sort(ranked, std::greater());
  std::erase_if(chosen, [&](Index gene) { return scores[gene] < ranked[count - 1]; });
  return chosen;
}

}  // namespace velosplit
