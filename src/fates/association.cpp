#include "fates/association.hpp"

#include <cmath>

#include "base/simd.hpp"
#include "stats/summary.hpp"

namespace velosplit {

double Covariates::weighted_sum(const std::vector<double>& a, const std::vector<double>& b) const {
  return sum_of(static_cast<Index>(a.size()), [&](Index cell) { return depth_[cell] * a[cell] * b[cell]; });
}

Covariates::Covariates(const std::vector<std::vector<float>>& values, const std::vector<float>& depth, bool jointly) {
  for (Index cell = 0; cell < depth.size(); ++cell) depth_.push_back(std::isnan(values[0][cell]) ? 0 : depth[cell]);
  const std::vector<double> ones(depth.size(), 1);
  depth_sum_ = weighted_sum(ones, ones);
  depth_squares_ = weighted_sum(depth_, ones);
  for (const std::vector<float>& covariate : values) {
    std::vector<double> own(depth.size());
    for (Index cell = 0; cell < own.size(); ++cell) own[cell] = depth_[cell] > 0 ? covariate[cell] : 0;
    const auto clear = [&](const std::vector<double>& other, double squares) {
      const double part = weighted_sum(own, other) / squares;
      for (Index cell = 0; cell < own.size(); ++cell) own[cell] -= part * other[cell];
    };
    clear(ones, depth_sum_);
    if (jointly) std::ranges::for_each(scaled_, [&](const std::vector<double>& earlier) { clear(earlier, 1); });
    const double squares = weighted_sum(own, own);
    const double scale = squares > 1e-10 * depth_sum_ ? 1 / std::sqrt(squares) : 0;
    double spread = 0;
    for (Index cell = 0; cell < own.size(); ++cell) {
      own[cell] *= depth_[cell] > 0 ? scale : 0;
      spread += depth_[cell] * depth_[cell] * own[cell] * own[cell];
    }
    scaled_.push_back(std::move(own));
    spread_.push_back(spread);
  }
}

VELOSPLIT_KERNEL void Covariates::add_genes(const GeneCounts& counts) {
  for (Index gene = 0; gene < counts.lists(); ++gene) {
    double molecules = 0;
    double pairs = 0;
    double squares = 0;
    counts.each(gene, [&](Index cell, double count) {
      if (depth_[cell] == 0) return;
      molecules += count;
      pairs += count * (count - 1);
      squares += count * count / depth_[cell];
    });
    const double share = molecules / depth_sum_;
    const double overdispersed = std::max(0.0, pairs / depth_squares_ - share * share);
    Gene& found = genes_.emplace_back(Gene{molecules, squares - share * molecules});
    for (std::size_t at = 0; at < scaled_.size(); ++at) {
      double score = 0;
      double seen = share * share * spread_[at];
      counts.each(gene, [&, scaled = scaled_[at].data(), depth = depth_.data()](Index cell, double count) {
        score += count * scaled[cell];
        seen += count * (count - 2 * share * depth[cell]) * scaled[cell] * scaled[cell];
      });
      // The negative binomial's variance is too small if a few cells carry the score, and the residuals' if the cells
      // that could carry it happen to have no count.
      found.variance.push_back(std::max(share + overdispersed * spread_[at], seen));
      found.score.push_back(score);
    }
  }
}

double Covariates::typical_score(std::size_t covariate) const {
  constexpr double fewest_molecules = 100;
  constexpr std::size_t fewest_genes = 30;
  std::vector<float> scores;
  for (const Gene& gene : genes_) {
    if (gene.molecules >= fewest_molecules)
      scores.push_back(static_cast<float>(gene.score[covariate] / gene.molecules));
  }
  if (scores.size() < fewest_genes) return 0;
  // A plain median would lean towards the side on which more genes change, so it moves on to where they lie densest.
  float centre = quantile(scores, 0.5);
  for (int round = 0; round < 5; ++round) {
    std::ranges::stable_sort(scores, {}, [centre](float score) { return std::abs(score - centre); });
    centre = quantile({scores.begin(), scores.begin() + std::ssize(scores) / 2}, 0.5);
  }
  return centre;
}

Association Covariates::tests() const {
  Association found;
  for (const Gene& gene : genes_) found.molecules.push_back(static_cast<float>(gene.molecules));
  for (std::size_t at = 0; at < scaled_.size(); ++at) {
    const double typical = typical_score(at);
    std::vector<float>& z = found.z.emplace_back();
    std::vector<float>& correlation = found.correlation.emplace_back();
    for (const Gene& gene : genes_) {
      const double score = gene.score[at] - typical * gene.molecules;
      z.push_back(gene.variance[at] > 0 ? static_cast<float>(score / std::sqrt(gene.variance[at])) : 0);
      correlation.push_back(gene.squares > 0 ? static_cast<float>(score / std::sqrt(gene.squares)) : 0);
    }
  }
  return found;
}

std::vector<std::vector<float>> powers_of_rank(const std::vector<float>& time) {
  std::vector<std::vector<float>> powers(4);
  for (const float rank : normalised_ranks(time)) {
    float power = 1;
    for (std::vector<float>& row : powers) row.push_back(power *= 2 * rank - 1);
  }
  return powers;
}

}  // namespace velosplit
