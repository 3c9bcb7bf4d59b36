// Whether a flow differs between two conditions.
#pragma once

#include "base/simd.hpp"
#include "counts/counts.hpp"

namespace velosplit {

/// The cells of two conditions. Each list covers them all.
struct ContrastDesign {
  std::vector<Index> condition;  ///< 0 or 1.
  std::vector<Index> group;
  /// Numbered from 0, with no number in both conditions. Empty if cells are resampled, and not whole samples.
  std::vector<Index> sample;
  PerLayer<std::vector<float>> depth;
  std::uint32_t seed = 0;
};

struct MatchedHalf {
  std::vector<Index> cells;           ///< Ascending.
  PerLayer<std::vector<float>> kept;  ///< For each of them, the share of its molecules to keep.
};

/// Two halves of the first condition, and then two of the second. They share no cell and no sample, and have as many
/// samples, as many cells of each group, and in each group and layer the same depths.
std::vector<MatchedHalf> matched_halves(const ContrastDesign& design, Index repeat);

/// The second condition's flow less the first's, with a 95% interval. Missing if too few repeats have the flow.
struct Contrast {
  float first = missing;
  float second = missing;
  float difference = missing;
  float low = missing;
  float high = missing;
  double p = missing;
  double adjusted_p = missing;  ///< Over the flows that are given together.
};

struct FlowInHalves {
  std::vector<float> flows;  ///< In the four halves of each repeat in turn.
  std::vector<Index> units;  ///< How many samples, or cells, each condition has to draw from.
};

std::vector<Contrast> contrasts(const std::vector<FlowInHalves>& boundaries);

}  // namespace velosplit
