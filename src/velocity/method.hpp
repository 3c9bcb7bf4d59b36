#pragma once

#include <memory>
#include <string>

#include "velocity/gene_block.hpp"

namespace velosplit {

struct MethodOptions {
  std::string name;
  /// A gene's velocity is used only if its steady-state fit has an R2 above this.
  float min_r2 = 0;
};

struct BlockFit {
  std::vector<float> gamma;  ///< Per gene: degradation over splicing rate.
  std::vector<float> r2;
  std::vector<std::uint8_t> used;  ///< Per gene: whether it enters cosines and the velocity graph.
  PerLayer<Panels> moments;        ///< Ms and Mu.
  Panels velocity;
};

/// A velocity model. Coherence, intervals and the velocity graph know nothing of a model beyond this.
class Method {
 public:
  virtual ~Method() = default;

  /// A refit passes the original fit as `reference` and keeps its choice of used genes, so it has no R2.
  [[nodiscard]] virtual BlockFit fit(const GeneBlock& block, const Draw& draw, const BlockFit* reference) const = 0;

  /// Whether the velocity graph compares signed square roots, which evens out the genes' scales.
  [[nodiscard]] virtual bool compares_roots() const = 0;
};

std::unique_ptr<Method> make_method(const MethodOptions& options);

/// The positions in the block of the used genes.
std::vector<Index> used_genes(const BlockFit& fit);

}  // namespace velosplit
