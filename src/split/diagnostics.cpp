#include "split/diagnostics.hpp"

#include <cmath>

#include "preprocess/gene_block.hpp"

namespace velosplit {
namespace {

Lanes correlation(const Panel& a, const Panel& b) {
  const auto cells = static_cast<Index>(a.size());
  const Lanes mean_a = sum_of(cells, [&](Index cell) { return a[cell]; }) / static_cast<float>(cells);
  const Lanes mean_b = sum_of(cells, [&](Index cell) { return b[cell]; }) / static_cast<float>(cells);
  const Lanes aa = sum_of(cells, [&](Index cell) { return (a[cell] - mean_a) * (a[cell] - mean_a); });
  const Lanes bb = sum_of(cells, [&](Index cell) { return (b[cell] - mean_b) * (b[cell] - mean_b); });
  Lanes result = sum_of(cells, [&](Index cell) { return (a[cell] - mean_a) * (b[cell] - mean_b); });
  for (Index lane = 0; lane < lane_count; ++lane) {
    const float scale = std::sqrt(aa[lane]) * std::sqrt(bb[lane]);
    result[lane] = scale > 0 ? result[lane] / scale : missing;
  }
  return result;
}

VELOSPLIT_KERNEL void remove_means(Panel& first, Panel& second, const Panel& whole, const LocalMeans& means,
                                   const std::vector<Index>& order) {
  for (const Index cell : order) {
    const Lanes half_mean = means.at(cell, whole) / 2;
    first[cell] -= half_mean;
    second[cell] -= half_mean;
  }
}

}  // namespace

SplitDiagnostics diagnose_split(const std::array<GeneCounts, 2>& halves, const LocalMeans& means,
                                const std::vector<Index>& order) {
  const Index cells = halves[0].width;
  Panels firsts = to_panels(halves[0]);
  Panels seconds = to_panels(halves[1]);
  SplitDiagnostics result;
  for (Index panel = 0; panel < firsts.size(); ++panel) {
    Panel& first = firsts[panel];
    Panel& second = seconds[panel];
    Panel whole = first;
    for (Index cell = 0; cell < cells; ++cell) whole[cell] += second[cell];
    const Lanes molecules = sum_of(cells, [&](Index cell) { return whole[cell]; });
    const Lanes zeros = sum_of(cells, [&](Index cell) { return whole[cell] == 0 ? splat(1) : Lanes{}; });
    const Lanes raw = correlation(first, second);
    remove_means(first, second, whole, means, order);
    const Lanes residual = correlation(first, second);
    for (Index lane = 0; lane < lane_count && result.mean.size() < halves[0].lists(); ++lane) {
      result.mean.push_back(molecules[lane] / static_cast<float>(cells));
      result.zero_share.push_back(zeros[lane] / static_cast<float>(cells));
      result.raw_correlation.push_back(raw[lane]);
      result.residual_correlation.push_back(residual[lane]);
    }
  }
  return result;
}

}  // namespace velosplit
