#pragma once

#include "counts/counts.hpp"

namespace velosplit {

/// Each gene's negative binomial size around one mean for all cells, by Cox-Reid adjusted maximum likelihood:
/// what glmGamPoi gives for one gene at a time. Infinite where the gene looks Poisson.
std::vector<float> paper_sizes(const GeneCounts& counts);

}  // namespace velosplit
