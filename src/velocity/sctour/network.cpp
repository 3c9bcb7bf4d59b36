#include "velocity/sctour/network.hpp"

#include "network/functions.hpp"

namespace velosplit::sctour {
namespace {

constexpr Index time_head = 2 * latent;

/// Turns a row of logits into the logarithms of shares, and writes the shares.
VELOSPLIT_KERNEL void softmax(std::span<Float4> logits, std::span<Float4> shares, Index genes) {
  const Float4 last = live_lanes(static_cast<Index>(logits.size()) - 1, genes);
  logits.back() = last > 0 ? logits.back() : logits.front()[0] - Float4{};
  Float4 top = logits.front();
  for (const Float4 four : logits) top = max(top, four);
  const float highest = std::max({top[0], top[1], top[2], top[3]});
  for (std::size_t at = 0; at < logits.size(); ++at) shares[at] = floored_exp(logits[at] - highest);
  shares.back() *= last;
  const float sum = total(sum_of(static_cast<Index>(shares.size()), [&](Index at) { return shares[at]; }));
  const float shift = highest + std::log(sum);
  for (Float4& four : shares) four *= 1 / sum;
  for (Float4& four : logits) four -= shift;
}

/// The negative binomial loss of one cell at a time, summed over genes, with its gradient in the dispersions.
class NegativeBinomial {
 public:
  explicit NegativeBinomial(const Matrix& log_dispersion)
      : genes_(log_dispersion.columns()), shares_(log_dispersion.fours()) {
    for (const Float4 raw : log_dispersion.all()) {
      const LogGamma own = log_gamma(exp(raw));
      fours_.push_back({live_lanes(static_cast<Index>(fours_.size()), genes_), exp(raw), raw, own.value, own.digamma});
    }
  }

  /// The terms without a mean, which both reconstructions share.
  VELOSPLIT_KERNEL float shared_loss(std::span<const Float4> x) {
    Float4 loss{};
    for (std::size_t at = 0; at < x.size(); ++at) {
      if (!any(x[at] > 0)) continue;
      Four& gene = fours_[at];
      const LogGamma raised = log_gamma(x[at] + gene.size);
      loss -= raised.value - gene.log_gamma;
      gene.gradient -= raised.digamma - gene.digamma;
    }
    return total(loss);
  }

  /// Half of the rest. Turns the logits into `scale` times its gradient.
  VELOSPLIT_KERNEL float half_loss(std::span<const Float4> x, std::span<Float4> logits, float scale) {
    const float library = std::max(1e-8F, total(sum_of(static_cast<Index>(x.size()), [&](Index at) { return x[at]; })));
    const float log_library = std::log(library);
    softmax(logits, shares_, genes_);
    Float4 loss{};
    Float4 sum{};
    for (std::size_t at = 0; at < x.size(); ++at) {
      Four& gene = fours_[at];
      const Float4 mean = library * shares_[at];
      const Float4 log_both = log(gene.size + mean);
      const Float4 excess = (gene.size + x[at]) / (gene.size + mean);
      loss += gene.live * gene.size * (log_both - gene.log_size) + x[at] * (log_both - logits[at] - log_library);
      gene.gradient += 0.5F * (log_both - gene.log_size + excess - 1);
      sum += logits[at] = excess * mean - x[at];
    }
    for (std::size_t at = 0; at < x.size(); ++at) logits[at] = scale / 2 * (logits[at] - total(sum) * shares_[at]);
    return total(loss) / 2;
  }

  void add_gradient(Matrix& sums, float scale) const {
    for (std::size_t at = 0; at < fours_.size(); ++at)
      sums.all()[at] += scale * fours_[at].live * fours_[at].size * fours_[at].gradient;
  }

 private:
  struct Four {
    Float4 live, size, log_size, log_gamma, digamma, gradient;
  };

  Index genes_;
  std::vector<Four> fours_;
  std::vector<Float4> shares_;
};

std::vector<float> times_in(const Matrix& heads) {
  std::vector<float> time(heads.rows());
  for (Index cell = 0; cell < heads.rows(); ++cell) time[cell] = 1 / (1 + std::exp(-heads[cell][time_head]));
  return time;
}

Matrix means_in(const Matrix& heads) {
  Matrix means(heads.rows(), latent);
  for (Index cell = 0; cell < heads.rows(); ++cell) std::copy_n(heads[cell], latent, means[cell]);
  return means;
}

Matrix stacked(const Matrix& top, const Matrix& bottom) {
  Matrix both(top.rows() + bottom.rows(), top.columns());
  std::ranges::copy(bottom.all(), std::ranges::copy(top.all(), both.all().begin()).out);
  return both;
}

}  // namespace

Network::Network(Index genes, Index hidden, Random& random)
    : trunk_(genes, hidden, random),
      heads_(hidden, time_head + 1, random),
      path_(random),
      decoder_(latent, hidden, random),
      output_(hidden, genes, random),
      log_dispersion_(1, genes) {
  std::generate_n(log_dispersion_.value[0], genes, [&] { return static_cast<float>(random.normal()); });
}

WeightList Network::weights() {
  WeightList all{&log_dispersion_};
  for (Dense* layer : {&trunk_, &heads_, &decoder_, &output_}) layer->list(all);
  path_.list(all);
  return all;
}

double Network::reconstruct(const Matrix& logged, Matrix& logits) {
  const Index cells = logged.rows();
  const float scale = 1 / static_cast<float>(cells);
  NegativeBinomial likelihood(log_dispersion_.value);
  double loss = 0;
  for (Index cell = 0; cell < cells; ++cell) {
    loss += likelihood.shared_loss(logged.row(cell));
    for (const Index row : {cell, cells + cell}) loss += likelihood.half_loss(logged.row(cell), logits.row(row), scale);
  }
  likelihood.add_gradient(log_dispersion_.gradient, scale);
  return loss;
}

double Network::add_gradient(const Matrix& logged, Random noise) {
  const Index cells = logged.rows();
  const float scale = 1 / static_cast<float>(cells);
  const Matrix trunk = rectified(trunk_.forward(logged));
  const Matrix heads = heads_.forward(trunk);
  const std::vector<float> time = times_in(heads);
  Matrix samples = means_in(heads);
  for (Index cell = 0; cell < cells; ++cell) {
    for (Index axis = 0; axis < latent; ++axis)
      samples[cell][axis] += std::exp(heads[cell][latent + axis] / 2) * static_cast<float>(noise.normal());
  }
  const Matrix path = path_.forward(samples, time);
  const Matrix points = stacked(samples, path);
  const Matrix decoded = rectified(decoder_.forward(points));
  Matrix logits = output_.forward(decoded);
  double loss = reconstruct(logged, logits);

  const Matrix by_points = decoder_.backward(points, output_.backward(decoded, logits));
  Matrix by_samples = by_points.picked(sequence(0, cells));
  Matrix by_path = by_points.picked(sequence(cells, 2 * cells));
  for (std::size_t at = 0; at < path.all().size(); ++at) {
    const Float4 gap = samples.all()[at] - path.all()[at];
    loss += total(gap * gap);
    by_samples.all()[at] += 2 * scale * gap;
    by_path.all()[at] -= 2 * scale * gap;
  }
  const std::vector<float> by_time = path_.backward(by_path, by_samples);
  Matrix by_heads(cells, heads.columns());
  for (Index cell = 0; cell < cells; ++cell) {
    for (Index axis = 0; axis < latent; ++axis) {
      const float mean = heads[cell][axis];
      const float log_variance = heads[cell][latent + axis];
      loss += (mean * mean + std::exp(log_variance) - 1 - log_variance) / 2;
      by_heads[cell][axis] = by_samples[cell][axis] + scale * mean;
      by_heads[cell][latent + axis] =
          (by_samples[cell][axis] * (samples[cell][axis] - mean) + scale * (std::exp(log_variance) - 1)) / 2;
    }
    by_heads[cell][time_head] = by_time[cell] * time[cell] * (1 - time[cell]);
  }
  trunk_.add_gradient(logged, heads_.backward(trunk, by_heads));
  return loss / cells;
}

std::vector<float> Network::time(const Matrix& logged) const {
  return times_in(heads_.forward(rectified(trunk_.forward(logged))));
}

Matrix Network::shares(const Matrix& points) const {
  Matrix logits = output_.forward(rectified(decoder_.forward(points)));
  Matrix result(logits.rows(), logits.columns());
  for (Index cell = 0; cell < logits.rows(); ++cell) softmax(logits.row(cell), result.row(cell), logits.columns());
  return result;
}

Matrix Network::velocity(const Matrix& logged, float direction) const {
  constexpr Index steps = 10;
  Matrix points = means_in(heads_.forward(rectified(trunk_.forward(logged))));
  const Matrix field = path_.field(points);
  const Matrix start = shares(points);
  Matrix change(start.rows(), start.columns());
  for (Index step = 0; step < steps; ++step) {
    for (std::size_t at = 0; at < points.all().size(); ++at) points.all()[at] += 0.02F * direction * field.all()[at];
    const Matrix moved = shares(points);
    for (std::size_t at = 0; at < moved.all().size(); ++at)
      change.all()[at] += (moved.all()[at] - start.all()[at]) / steps;
  }
  return change;
}

std::vector<float> Network::dispersions() const {
  std::vector<float> sizes = log_dispersion_.value.column_major();
  for (float& size : sizes) size = std::exp(size);
  return sizes;
}

}  // namespace velosplit::sctour
