#pragma once

#include "velocity/fit.hpp"

namespace velosplit {

/// For each cell of the first half, the cell of the second half that it is compared with.
using Pairing = std::vector<Index>;

/// A random pairing that keeps each cell within its stratum.
Pairing shuffled_pairing(const std::vector<Index>& strata, std::uint32_t seed, Index replicate, Index number);

/// One block's part of every cell's cosine. A gene that a half does not use counts as zero there.
struct CosineSums {
  std::vector<float> first_squares;
  std::vector<float> second_squares;
  std::vector<float> matched_products;
  std::vector<std::vector<float>> paired_products;  ///< For each pairing.
  Index either = 0;                                 ///< How many genes either half uses.
  std::vector<Index> genes;                         ///< Those that both use.
  std::vector<float> agreement;                     ///< For each of them, the halves' correlation across cells.
  std::vector<float> products;  ///< For each of them, the two velocities' product in at most 5,000 evenly spaced cells.
};

CosineSums cosine_sums(const Velocities& first, const Velocities& second, Index cells,
                       const std::vector<Pairing>& pairings);

struct Cosines {
  std::vector<float> cell;                 ///< Replicate coherence; 0 where either velocity is zero.
  std::vector<std::vector<float>> paired;  ///< For each pairing.
  /// For each gene that both halves use, in block order: its part of those cells' mean cosine, which they add up to.
  std::vector<float> contribution;
};

/// Adds the blocks up in order.
Cosines cosines(const std::vector<CosineSums>& blocks, const std::vector<Pairing>& pairings);

struct ComparedHalves {
  CosineSums sums;
  /// For each block, each half's velocities of the genes asked for.
  std::vector<Velocities> first;
  std::vector<Velocities> second;
};

/// Splits some genes, fits both halves, and compares what each uses of the genes that its preprocessing chose.
ComparedHalves compare_halves(const Sample& sample, const Split& split, const std::vector<Preprocessed>& halves,
                              const GeneBlocks& blocks, const GeneMethod& method, const std::vector<Pairing>& pairings,
                              const std::vector<Index>& kept_genes);

}  // namespace velosplit
