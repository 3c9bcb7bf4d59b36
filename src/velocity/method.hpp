#pragma once

#include <map>
#include <memory>
#include <string>

#include "network/training.hpp"
#include "preprocess/gene_block.hpp"

namespace velosplit {

struct TrainingOptions {
  bool published = false;  ///< The original program's schedule, and not the quick one.
  std::uint32_t seed = 0;
  std::string time;        ///< UniTVelo: "unified", "independent", or unified by the "original" rule.
  bool extrinsic = false;  ///< veloVI: also measure the extrinsic uncertainty.

  [[nodiscard]] bool independent_time() const { return time == "independent"; }
};

struct MethodOptions {
  std::string name;
  /// A gene's velocity is used only if its steady-state fit has an R2 above this.
  float min_r2 = 0;
  std::optional<TrainingOptions> training;
};

/// A direction is a correlation across genes, and that needs this many.
constexpr std::size_t fewest_velocity_genes = 3;

using GeneFlags = std::vector<std::uint8_t>;
/// A method's own per-gene values, by name.
using Parameters = std::map<std::string, std::vector<float>>;

/// What a fit says of each gene of a block. The rates are over the splicing rate, and missing where there is no fit.
struct Slopes {
  std::vector<float> alpha;  ///< The unspliced level at steady state.
  std::vector<float> gamma;  ///< The ratio u / s there.
  std::vector<float> r2;
  GeneFlags used;  ///< Whether the gene enters cosines.
  Parameters parameters;
};

/// What a trained model leaves besides velocities. It is empty for the others.
struct Training {
  std::vector<float> loss;
  Parameters cells;  ///< Per-cell values: "time" from 0 to 1, and any uncertainties.
  /// scTour: the correlation of its time, as learnt, with the logarithm of the detected genes.
  float depth_correlation = missing;
  bool reversed = false;  ///< Whether the learnt direction was turned round.
};

struct BlockFit {
  Slopes slopes;
  PerLayer<Panels> moments;  ///< Ms and Mu.
  Panels velocity;
  Panels time;  ///< Each gene's own time, if the method has one.
  Training training;
};

/// What later stages need of a fit: its used genes only. The matrices run gene after gene.
struct Velocities {
  std::vector<Index> genes;  ///< Ascending.
  std::vector<float> values;
  std::vector<float> ms;
  std::vector<float> time;
  Parameters parameters;
};

/// Some genes of one sample, to be fitted together.
struct FitInput {
  const Sample& sample;
  const Preprocessed& preprocessed;
  std::span<const Index> genes;
  std::span<const Index> root_region;  ///< Empty unless the method starts from one.
  LossWatcher watch;
};

/// A velocity model. Coherence, selection and the velocity graph know nothing of a model beyond this.
class Method {
 public:
  virtual ~Method() = default;

  /// A model that couples genes is given all of them at once.
  [[nodiscard]] virtual BlockFit fit_sample(const FitInput& input) const = 0;

  /// Whether the velocity graph compares signed square roots, which evens out the genes' scales.
  [[nodiscard]] virtual bool compares_roots() const = 0;

  /// Once all blocks are joined: the positions of the genes that arrows and local coherence use.
  [[nodiscard]] virtual std::vector<Index> velocity_genes(const Velocities& velocities) const {
    return sequence(0, static_cast<Index>(velocities.genes.size()));
  }

  /// One time for each cell, or nothing if the method has none.
  [[nodiscard]] virtual std::vector<float> shared_time(const Velocities&, const Graph& /*smoothing*/,
                                                       const std::vector<Index>& /*root_region*/) const {
    return {};
  }
};

/// A model that fits each gene on its own, so that single genes can be bootstrapped.
class GeneMethod : public Method {
 public:
  [[nodiscard]] BlockFit fit_sample(const FitInput& input) const final;

  /// A refit is given the original fit's used genes and keeps that choice. It yields rates and moments only.
  [[nodiscard]] virtual BlockFit fit(const GeneBlock& block, const Draw& draw, const GeneFlags* refit_genes) const = 0;
};

std::unique_ptr<Method> make_method(const MethodOptions& options);
std::unique_ptr<GeneMethod> make_gene_method(const MethodOptions& options);

std::vector<Index> flagged(const GeneFlags& flags);

}  // namespace velosplit
