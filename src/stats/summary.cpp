#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/simd.hpp"

namespace velosplit {

std::vector<float> picked(std::span<const float> values, std::span<const Index> positions) {
  std::vector<float> result(positions.size());
  std::ranges::transform(positions, result.begin(), [&](Index at) { return values[at]; });
  return result;
}

std::vector<float> picked_rows(std::span<const float> values, Index length, std::span<const Index> rows) {
  std::vector<float> result(rows.size() * length);
  auto next = result.begin();
  for (const Index row : rows) next = std::ranges::copy(values.subspan(std::size_t{row} * length, length), next).out;
  return result;
}

std::vector<float> quantiles(std::vector<float> values, const std::vector<double>& probabilities) {
  std::erase_if(values, [](float value) { return std::isnan(value); });
  std::vector<float> result(probabilities.size(), missing);
  if (values.empty()) return result;
  for (std::size_t at = 0; at < probabilities.size(); ++at) {
    const double position = probabilities[at] * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
    // Near the top, a heap of the highest few is much quicker than partitioning all.
    if (probabilities[at] >= 0.99) {
      std::partial_sort(values.rbegin(), std::make_reverse_iterator(below), values.rend(), std::greater());
    } else {
      std::nth_element(values.begin(), below, values.end());
    }
    const double fraction = position - std::floor(position);
    const double low = *below;
    const double high = fraction > 0 ? *std::min_element(below + 1, values.end()) : low;
    result[at] = static_cast<float>(low == high ? low : low + fraction * (high - low));
  }
  return result;
}

float quantile(std::vector<float> values, double probability) { return quantiles(std::move(values), {probability})[0]; }

float mean(std::span<const float> values) {
  double sum = 0;
  double count = 0;
  for (const float value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return count > 0 ? static_cast<float>(sum / count) : missing;
}

float deviation(std::span<const float> values, int lost_freedom) {
  const double centre = mean(values);
  double squares = 0;
  double count = -lost_freedom;
  for (const float value : values) {
    if (std::isnan(value)) continue;
    squares += (value - centre) * (value - centre);
    ++count;
  }
  return count > 0 ? static_cast<float>(std::sqrt(squares / count)) : missing;
}

std::vector<float> mean_squares(const std::vector<float>& values, Index rows) {
  std::vector<float> squares(rows);
  for (Index row = 0; row < rows; ++row) {
    const auto length = static_cast<Index>(values.size() / rows);
    const float* first = &values[std::size_t{row} * length];
    squares[row] = sum_of(length, [first](Index at) { return first[at] * first[at]; }) / static_cast<float>(length);
  }
  return squares;
}

std::vector<std::vector<float>> quantiles_by_group(const std::vector<float>& values, const std::vector<Index>& group,
                                                   Index groups, const std::vector<double>& probabilities) {
  std::vector<std::vector<float>> rows(groups);
  for (std::size_t at = 0; at < values.size(); ++at) rows.at(group.at(at)).push_back(values[at]);
  for (std::vector<float>& row : rows) row = quantiles(std::move(row), probabilities);
  return rows;
}

std::vector<float> mean_by_position(const std::vector<std::vector<float>>& rows) {
  std::vector<float> result(rows.empty() ? 0 : rows[0].size());
  std::vector<float> column(rows.size());
  for (std::size_t at = 0; at < result.size(); ++at) {
    for (std::size_t row = 0; row < rows.size(); ++row) column[row] = rows[row][at];
    result[at] = mean(column);
  }
  return result;
}

std::vector<float> means_by_group(const std::vector<float>& values, const std::vector<Index>& group, Index groups) {
  std::vector<std::vector<float>> rows(groups + 1);
  for (std::size_t at = 0; at < values.size(); ++at) rows[std::min(group.at(at), groups)].push_back(values[at]);
  std::vector<float> means(groups);
  for (Index own = 0; own < groups; ++own) means[own] = mean(rows[own]);
  return means;
}

Ranges ranges_by_position(const std::vector<std::vector<float>>& rows, Index length) {
  Ranges ranges{std::vector(length, missing), std::vector(length, missing)};
  for (const std::vector<float>& row : rows) {
    for (Index at = 0; at < length; ++at) {
      ranges.low[at] = std::fmin(ranges.low[at], row[at]);
      ranges.high[at] = std::fmax(ranges.high[at], row[at]);
    }
  }
  return ranges;
}

float pearson(std::span<const float> a, std::span<const float> b) {
  double count = 0;
  double mean_a = 0;
  double mean_b = 0;
  double aa = 0;
  double ab = 0;
  double bb = 0;
  for (std::size_t at = 0; at < a.size(); ++at) {
    if (std::isnan(a[at]) || std::isnan(b[at])) continue;
    const double step_a = a[at] - mean_a;
    const double step_b = b[at] - mean_b;
    ++count;
    mean_a += step_a / count;
    mean_b += step_b / count;
    aa += step_a * (a[at] - mean_a);
    ab += step_a * (b[at] - mean_b);
    bb += step_b * (b[at] - mean_b);
  }
  return aa > 0 && bb > 0 ? static_cast<float>(ab / std::sqrt(aa * bb)) : missing;
}

float uncentred_correlation(std::span<const float> a, std::span<const float> b) {
  double aa = 0;
  double ab = 0;
  double bb = 0;
  for (std::size_t at = 0; at < a.size(); ++at) {
    if (std::isnan(a[at]) || std::isnan(b[at])) continue;
    aa += double{a[at]} * a[at];
    ab += double{a[at]} * b[at];
    bb += double{b[at]} * b[at];
  }
  return aa > 0 && bb > 0 ? static_cast<float>(ab / std::sqrt(aa * bb)) : missing;
}

std::vector<float> normalised_ranks(std::span<const float> values) {
  std::vector<std::pair<float, Index>> order;
  for (Index at = 0; at < values.size(); ++at) {
    if (!std::isnan(values[at])) order.emplace_back(values[at], at);
  }
  std::ranges::sort(order);
  std::vector<float> ranks(values.size(), missing);
  if (order.size() < 2) return ranks;
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && order[end].first == order[first].first) ++end;
    const double rank = static_cast<double>(first + end - 1) / 2 / static_cast<double>(order.size() - 1);
    for (std::size_t at = first; at < end; ++at) ranks[order[at].second] = static_cast<float>(rank);
  }
  return ranks;
}

std::vector<float> log10_of(std::vector<float> values) {
  for (float& value : values) value = static_cast<float>(std::log10(static_cast<double>(value)));
  return values;
}

}  // namespace velosplit
