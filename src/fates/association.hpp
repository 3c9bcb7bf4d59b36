// Whether a gene's expression goes with some value of the cells, such as their rank or fate.
#pragma once

#include "counts/counts.hpp"

namespace velosplit {

/// A row for each covariate, and in it a value for each gene.
struct Association {
  std::vector<std::vector<float>> z;  ///< Standard normal if the gene keeps step with the typical one.
  std::vector<std::vector<float>> correlation;
  std::vector<float> molecules;
};

/// Cells weigh as much as they are deep. Those that lack the first covariate take no part.
class Covariates {
 public:
  /// If they are to be tested `jointly`, each is cleared of the ones before it.
  Covariates(const std::vector<std::vector<float>>& values, const std::vector<float>& depth, bool jointly);

  void add_genes(const GeneCounts& counts);
  /// When some genes rise, the share of every other falls. So each gene is tested against the typical one.
  [[nodiscard]] Association tests() const;

 private:
  struct Gene {
    double molecules = 0;
    double squares = 0;  ///< Of its residuals, weighted as the covariates are.
    std::vector<double> score;
    std::vector<double> variance;
  };

  /// The typical gene's score for each of its molecules.
  [[nodiscard]] double typical_score(std::size_t covariate) const;
  [[nodiscard]] double weighted_sum(const std::vector<double>& a, const std::vector<double>& b) const;

  std::vector<double> depth_;
  double depth_sum_ = 0;
  double depth_squares_ = 0;
  std::vector<std::vector<double>> scaled_;  ///< To a weighted mean of 0 and a weighted sum of squares of 1.
  std::vector<double> spread_;               ///< Of each, the sum of its squares times the depths' squares.
  std::vector<Gene> genes_;
};

/// The first four powers of the cells' ranks, which can follow a rise, a fall, a pulse or two.
std::vector<std::vector<float>> powers_of_rank(const std::vector<float>& time);

}  // namespace velosplit
