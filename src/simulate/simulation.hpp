#pragma once

#include "counts/counts.hpp"
#include "simulate/kinetics.hpp"
#include "stats/random.hpp"

namespace velosplit {

struct SimulationOptions {
  Index cells = 0;
  Index genes = 0;
  std::string scenario;    ///< One of those in docs/methods.md.
  double depth = 0;        ///< The typical cell's spliced molecules per gene.
  double size = 0;         ///< Of the negative binomial noise; infinite is Poisson.
  std::uint32_t seed = 0;  ///< Fixes the genes.
  Index replicate = 0;     ///< Another number measures the same cells again, with independent noise.
  Index sample = 0;        ///< Another number draws other cells, from other donors.
  Index donors = 1;        ///< With several, each has its own degradation rate for each gene.
};

struct SimulatedCells {
  std::vector<float> time;  ///< From 0 to 1.
  std::vector<Index> fate;  ///< Cells differ by fate only after the branch time.
  std::vector<float> depth;
  std::vector<Index> donor;
  /// These two are empty in most scenarios.
  std::vector<Index> batch;
  std::vector<Index> condition;
};

/// Cells on a trunk that branches into fates, with genes that follow the splicing equations along it.
class Simulation {
 public:
  static constexpr double branch_time = 0.5;

  explicit Simulation(const SimulationOptions& options);

  [[nodiscard]] const SimulatedCells& cells() const { return cells_; }
  /// Per gene, gamma / beta.
  [[nodiscard]] std::vector<float> slopes() const;
  /// Per gene, whether its true velocity is anywhere not zero.
  [[nodiscard]] std::vector<std::uint8_t> dynamic() const;
  /// u - (gamma / beta) s at the typical depth, gene after gene.
  [[nodiscard]] std::vector<float> velocity(Index first_gene, Index end_gene) const;
  [[nodiscard]] GeneCounts counts(Layer layer, Index first_gene, Index end_gene) const;

 private:
  /// Transcription is high from `on` to `off` and low otherwise. With a `boost`, it instead grows
  /// steadily until that time and then jumps.
  struct Gene {
    Kinetics kinetics;
    double low = 0;
    double high = 0;
    double on = 0;
    double off = 0;
    double boost = 0;
    Index fates = 0;  ///< Bit f: whether switches after the branch time happen in fate f.
  };

  [[nodiscard]] Gene dominant_gene(Index number) const;
  [[nodiscard]] Gene draw_gene(Index number) const;
  [[nodiscard]] Abundance along_lineage(const Gene& gene, Index cell) const;
  [[nodiscard]] Gene in_donor(Index number, Index cell) const;
  [[nodiscard]] bool rests(Index cell) const;
  [[nodiscard]] Abundance state(const Gene& gene, Index number, Index cell) const;
  /// For the first sample, the stream of the purpose itself.
  [[nodiscard]] Random stream(Purpose purpose) const;

  SimulationOptions options_;
  Index fates_;
  bool uniform_;  ///< One population, with no lineage.
  bool at_rest_;  ///< Every true velocity is zero.
  SimulatedCells cells_;
  std::vector<Gene> genes_;
};

}  // namespace velosplit
