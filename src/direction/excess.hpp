#pragma once

#include "velocity/method.hpp"

namespace velosplit {

/// A method's arrows in its own genes. The matrices run gene after gene.
struct OwnField {
  std::vector<float> ms;
  std::vector<float> velocity;
};

/// A fit's velocity genes beside what the method gives at rest. The matrices run gene after gene.
struct Excess {
  std::vector<Index> genes;  ///< Ascending. None if there are too few for a direction.
  std::vector<float> ms;
  std::vector<float> velocity;
  std::vector<float> resting;  ///< The mean over the twins that use the gene.
  /// Empty unless another method's arrows are judged by this excess. A model in which all genes follow one time makes
  /// them agree on any data, so flipping its own genes' signs is no test.
  OwnField judged;

  /// Velocity less resting.
  [[nodiscard]] std::vector<float> values() const;
};

/// A gene that no twin uses is left out, since nothing says what it would do at rest.
Excess excess_over(const Velocities& fit, const std::vector<Velocities>& twins, const Method& method);

/// The ten genes whose excess is largest, largest first; or a tenth of them, if that is fewer.
std::vector<Index> top_genes(const Excess& excess);

Excess without_genes(const Excess& excess, const std::vector<Index>& genes);

}  // namespace velosplit
