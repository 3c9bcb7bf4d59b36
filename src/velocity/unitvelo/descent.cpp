#include "velocity/unitvelo/descent.hpp"

#include "stats/lanczos.hpp"
#include "stats/matrix.hpp"

namespace velosplit::unitvelo {
namespace {

constexpr Index iterations = 12'000;
constexpr Index steps_per_block = 200;
constexpr Index steps_per_assignment = 800;
/// After this, training stops once the loss is a tenth above its lowest.
constexpr Index first_watched = 7321;
constexpr Index quick_bins = 64;

/// AMSGrad on four genes. A part that rests keeps its moments.
class Descent {
 public:
  Descent(FourGenes& genes, const TrainingOptions& options)
      : genes_(&genes), is_exact_(options.published), independent_(options.independent_time()) {
    observe();
  }

  void observe() {
    hidden_ = Float4{};
    if (!is_exact_) bins_ = binned(genes_->cells, quick_bins, hidden_);
  }

  /// Returns the sum of the genes' losses, and keeps their gradient for the step.
  float evaluate(Index iteration) {
    const bool joint = iteration >= iterations / 2;
    const bool spliced_turn = iteration / steps_per_block % 2 == 0;
    moves_spliced_ = joint || spliced_turn;
    moves_unspliced_ = joint || !spliced_turn;
    const Errors errors =
        errors_of(genes_->values, is_exact_ ? genes_->cells : bins_, moves_spliced_ ? 1 : 0, moves_unspliced_ ? 1 : 0);
    gradient_ = errors.gradient;
    Float4 loss = errors.spliced + errors.unspliced + hidden_;
    if (!independent_ && iteration > iterations / 10 * 9) {
      const Float4 off_centre = genes_->values[peak] - 0.5F;
      const Float4 penalty = 0.075F * static_cast<float>(genes_->cells.size()) * genes_->spliced_spread *
                             floored_exp(-off_centre * off_centre);
      loss += penalty;
      gradient_[peak] -= 2 * off_centre * penalty;
    }
    return total(loss * live_lanes(0, genes_->count));
  }

  void step(float stride) {
    for (Index part = 0; part < parts; ++part) {
      const bool is_held = independent_ && (part == peak || part == offset || part == intercept);
      if (is_held || !(part < log_gamma ? moves_spliced_ : moves_unspliced_)) continue;
      mean_[part] += 0.1F * (gradient_[part] - mean_[part]);
      square_[part] += 0.001F * (gradient_[part] * gradient_[part] - square_[part]);
      largest_[part] = max(largest_[part], square_[part]);
      genes_->values[part] -= stride * mean_[part] / (sqrt(largest_[part]) + 1e-7F);
    }
  }

 private:
  FourGenes* genes_;
  bool is_exact_;
  bool independent_;
  std::vector<Observation> bins_;
  Float4 hidden_{};
  Values gradient_{}, mean_{}, square_{}, largest_{};
  bool moves_spliced_ = false;
  bool moves_unspliced_ = false;
};

/// The share of cells that are strictly earlier, scaled so that the latest has 1.
std::vector<float> ranks_of(const std::vector<Index>& places) {
  std::vector<Index> earlier(grid_times + 1);
  for (const Index place : places) ++earlier[place + 1];
  std::partial_sum(earlier.begin(), earlier.end(), earlier.begin());
  const auto most = static_cast<float>(std::max<Index>(1, earlier[std::ranges::max(places)]));
  std::vector<float> ranks(places.size());
  std::ranges::transform(places, ranks.begin(), [&](Index place) { return static_cast<float>(earlier[place]) / most; });
  return ranks;
}

/// The original program's mean of the first 50 genes, in the best rank-50 approximation of all genes' ranks.
std::vector<float> mean_of_first_genes(const Matrix& ranks) {
  const Index leading = std::min<Index>(50, ranks.columns());
  const auto times = [&](std::span<const Float4> quad) {
    Matrix vectors(ranks.columns(), 4);
    std::ranges::copy(quad, vectors.all().begin());
    Matrix image(ranks.rows(), 4);
    add_product(image, ranks, vectors);
    return image;
  };
  const auto gram = [&](const Quad& quad) {
    Matrix image(ranks.columns(), 4);
    add_transposed_product(image, ranks, times(quad));
    return Quad(image.all().begin(), image.all().end());
  };
  const Eigenpairs axes = largest_eigenpairs(gram, ranks.columns(), leading, 1e-2);
  Quad weights(ranks.columns());
  for (Index at = 0; at < axes.vectors.size(); ++at) {
    const Quad& quad = axes.vectors[at];
    const Float4 loading = live_lanes(at, leading) * sum_of(leading, [&](Index gene) { return quad[gene]; });
    for (Index gene = 0; gene < quad.size(); ++gene)
      weights[gene][0] += total(loading * quad[gene]) / static_cast<float>(leading);
  }
  std::vector<float> time = times(weights).column_major();
  time.resize(ranks.rows());
  return time;
}

void assign_times(std::vector<FourGenes>& all, const TrainingOptions& options) {
  const auto cells = static_cast<Index>(all[0].cells.size());
  const auto count = static_cast<Index>(4 * (all.size() - 1) + all.back().count);
  const bool is_original = options.time == "original";
  Matrix ranks(is_original ? cells : 0, count);
  std::vector<float> time(cells);
  for (Index gene = 0; gene < count; ++gene) {
    FourGenes& genes = all[gene / 4];
    const std::vector<Index> places = nearest_times(Bump(genes.values), gene % 4, genes.cells);
    const std::vector<float> own = ranks_of(places);
    if (is_original) ranks.set_columns(gene, own);
    for (Index cell = 0; cell < cells; ++cell) {
      genes.cells[cell].time[gene % 4] = static_cast<float>(places[cell]) / (grid_times - 1);
      time[cell] += own[cell] / static_cast<float>(count);
    }
  }
  if (options.independent_time()) return;
  if (is_original) time = mean_of_first_genes(ranks);
  for (FourGenes& genes : all) {
    for (Index cell = 0; cell < cells; ++cell) genes.cells[cell].time = time[cell] - Float4{};
  }
}

}  // namespace

std::vector<float> descend(std::vector<FourGenes>& genes, const TrainingOptions& options, const LossWatcher& watch) {
  std::vector<Descent> descents;
  double count = 0;
  for (FourGenes& four : genes) {
    descents.emplace_back(four, options);
    count += four.count;
  }
  LossCurve curve(iterations, watch);
  double lowest = std::numeric_limits<double>::max();
  for (Index iteration = 0; iteration < iterations; ++iteration) {
    double loss = 0;
    for (Descent& descent : descents) loss += descent.evaluate(iteration) / count;
    curve.add(loss);
    if (iteration >= first_watched) lowest = std::min(lowest, loss);
    if (iteration + 1 == iterations || loss > 1.1 * lowest) break;
    const double steps = iteration + 1;
    const auto stride = static_cast<float>(0.01 * std::sqrt(1 - std::pow(0.999, steps)) / (1 - std::pow(0.9, steps)));
    for (Descent& descent : descents) descent.step(stride);
    if (iteration == 0 || iteration % steps_per_assignment != 0) continue;
    assign_times(genes, options);
    for (Descent& descent : descents) descent.observe();
  }
  assign_times(genes, options);
  return curve.values();
}

}  // namespace velosplit::unitvelo
