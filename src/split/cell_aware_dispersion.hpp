#pragma once

#include "split/local_means.hpp"

namespace velosplit {

/// Pairs of one gene's molecules in one cell, summed over cells, and how many there would be with counting noise alone.
struct Pairs {
  double found = 0;
  double expected = 0;
};

/// For each gene, the pairs of one molecule from `first` and another from `second`, whose means are given.
/// The two may be one object.
std::vector<Pairs> molecule_pairs(const GeneCounts& first, const GeneCounts& second, const LocalMeans& means);

/// Each gene's negative binomial size around every cell's own mean, so that differences between cell states do not
/// count as noise. Infinite where the gene looks Poisson.
std::vector<float> cell_aware_sizes(const GeneCounts& counts, const LocalMeans& means);

}  // namespace velosplit
