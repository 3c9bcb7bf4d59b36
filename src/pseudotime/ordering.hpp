#pragma once

#include <string>

#include "preprocess/preprocess.hpp"

namespace velosplit {

/// One pseudotime fit. Failing is a result: it is counted, not thrown.
struct Ordering {
  std::vector<float> time;  ///< Missing for cells that were left out or cannot be reached.
  Index root = 0;
  Index unreachable = 0;
  std::string failure;  ///< Empty unless the fit failed, in which case every time is missing.
};

/// Diffusion pseudotime from the central cell of the root region.
Ordering order_cells(const Preprocessed& preprocessed, const std::vector<Index>& root_region);

struct Subsampling {
  std::uint32_t seed = 0;
  Index refit = 0;
  double fraction = 0;
};

/// Ascending, without replacement.
std::vector<Index> subsample(Index cells, const Subsampling& subsampling);

/// Redoes everything from the gene filter on with a subsample. The result is numbered like `cells`.
Ordering order_subsample(const PackedCounts& counts, const std::vector<Index>& cells, const PreprocessOptions& options,
                         const std::vector<Index>& root_region, const Subsampling& subsampling);

}  // namespace velosplit
