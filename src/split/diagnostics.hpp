#pragma once

#include "split/local_means.hpp"

namespace velosplit {

/// Per gene, for one layer. Correlations are between the halves, across cells, and missing if either is constant.
struct SplitDiagnostics {
  std::vector<float> mean;
  std::vector<float> zero_share;
  std::vector<float> raw_correlation;
  /// Of what is left after taking half the local mean from each: what independent replicates of a cell do not share.
  std::vector<float> residual_correlation;
};

/// `order` lists every cell, and changes only the speed.
SplitDiagnostics diagnose_split(const std::array<GeneCounts, 2>& halves, const LocalMeans& means,
                                const std::vector<Index>& order);

}  // namespace velosplit
