#pragma once

#include <span>
#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

std::vector<float> picked(std::span<const float> values, std::span<const Index> positions);
/// The same for rows of one length that lie one after another.
std::vector<float> picked_rows(std::span<const float> values, Index length, std::span<const Index> rows);

// Summaries leave out missing values, and are missing themselves when nothing is left.

/// With linear interpolation between order statistics.
std::vector<float> quantiles(std::vector<float> values, const std::vector<double>& probabilities);
float quantile(std::vector<float> values, double probability);
float mean(std::span<const float> values);
/// The standard deviation, dividing by the count less `lost_freedom`.
float deviation(std::span<const float> values, int lost_freedom);

/// Of each of `rows` rows of one length, none of whose values is missing.
std::vector<float> mean_squares(const std::vector<float>& values, Index rows);

/// One row of quantiles for each group.
std::vector<std::vector<float>> quantiles_by_group(const std::vector<float>& values, const std::vector<Index>& group,
                                                   Index groups, const std::vector<double>& probabilities);

/// Values with a group of `groups` or more are in none.
std::vector<float> means_by_group(const std::vector<float>& values, const std::vector<Index>& group, Index groups);

/// The mean at each position over rows of one length.
std::vector<float> mean_by_position(const std::vector<std::vector<float>>& rows);

struct Ranges {
  std::vector<float> low;
  std::vector<float> high;
};

/// The least and the greatest at each position, over rows of this length.
Ranges ranges_by_position(const std::vector<std::vector<float>>& rows, Index length);

/// Over the positions where both have a value; missing if either is constant.
float pearson(std::span<const float> a, std::span<const float> b);
/// sum(a b) / sqrt(sum(a^2) sum(b^2)), over the same positions.
float uncentred_correlation(std::span<const float> a, std::span<const float> b);

/// (r - 1) / (m - 1) for the average ranks r of the m values present; missing values stay missing.
std::vector<float> normalised_ranks(std::span<const float> values);

std::vector<float> log10_of(std::vector<float> values);

}  // namespace velosplit
