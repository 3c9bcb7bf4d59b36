#pragma once

#include "split/local_means.hpp"

namespace velosplit {

/// Each gene's negative binomial size around every cell's own mean, so that differences between cell states do not
/// count as noise. Infinite where the gene looks Poisson.
std::vector<float> cell_aware_sizes(const GeneCounts& counts, const LocalMeans& means);

}  // namespace velosplit
