#include "velocity/unitvelo/descent.hpp"

#include "network/matrix.hpp"

namespace velosplit::unitvelo {
namespace {

constexpr Index iterations = 12'000;
constexpr Index steps_per_block = 200;
constexpr Index steps_per_assignment = 800;
/// After this, training stops once the loss is a tenth above its lowest.
constexpr Index first_watched = 7321;
constexpr Index quick_bins = 128;

/// AMSGrad on four genes. A part that rests keeps its moments.
class Descent {
 public:
  Descent(FourGenes& genes, const TrainingOptions& options) : genes_(&genes), options_(options) { observe(); }

  void observe() {
    hidden_ = Float4{};
    if (!options_.published) bins_ = binned(genes_->cells, quick_bins, hidden_);
  }

  /// Returns the sum of the genes' losses, and keeps their gradient for the step.
  float evaluate(Index iteration) {
    const bool joint = iteration >= iterations / 2;
    const bool spliced_turn = iteration / steps_per_block % 2 == 0;
    moves_spliced_ = joint || spliced_turn;
    moves_unspliced_ = joint || !spliced_turn;
    const Errors errors = errors_of(genes_->values, options_.published ? genes_->cells : bins_, moves_spliced_ ? 1 : 0,
                                    moves_unspliced_ ? 1 : 0);
    gradient_ = errors.gradient;
    Float4 loss = errors.spliced + errors.unspliced + hidden_;
    if (!options_.independent_time && iteration > iterations / 10 * 9) {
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
      const bool is_held = options_.independent_time && (part == peak || part == offset || part == intercept);
      if (is_held || !(part < log_gamma ? moves_spliced_ : moves_unspliced_)) continue;
      mean_[part] += 0.1F * (gradient_[part] - mean_[part]);
      square_[part] += 0.001F * (gradient_[part] * gradient_[part] - square_[part]);
      largest_[part] = max(largest_[part], square_[part]);
      genes_->values[part] -= stride * mean_[part] / (sqrt(largest_[part]) + 1e-7F);
    }
  }

 private:
  FourGenes* genes_;
  TrainingOptions options_;
  std::vector<Observation> bins_;
  Float4 hidden_{};
  Values gradient_{}, mean_{}, square_{}, largest_{};
  bool moves_spliced_ = false;
  bool moves_unspliced_ = false;
};

/// Adds the share of cells that are strictly earlier, scaled so that the latest has 1.
void add_ranks(const std::vector<Index>& places, std::vector<float>& sums) {
  std::vector<Index> earlier(grid_times + 1);
  for (const Index place : places) ++earlier[place + 1];
  std::partial_sum(earlier.begin(), earlier.end(), earlier.begin());
  const auto most = static_cast<float>(std::max<Index>(1, earlier[std::ranges::max(places)]));
  for (std::size_t cell = 0; cell < places.size(); ++cell) sums[cell] += static_cast<float>(earlier[places[cell]]) / most;
}

void assign_times(std::vector<FourGenes>& all, bool independent) {
  const std::size_t cells = all[0].cells.size();
  std::vector<float> rank_sums(cells);
  float summed = 0;
  for (FourGenes& genes : all) {
    for (Index lane = 0; lane < genes.count; ++lane, ++summed) {
      const std::vector<Index> places = nearest_times(Bump(genes.values), lane, genes.cells);
      add_ranks(places, rank_sums);
      for (std::size_t cell = 0; cell < cells; ++cell)
        genes.cells[cell].time[lane] = static_cast<float>(places[cell]) / (grid_times - 1);
    }
  }
  if (independent) return;
  for (FourGenes& genes : all) {
    for (std::size_t cell = 0; cell < cells; ++cell) genes.cells[cell].time = rank_sums[cell] / summed - Float4{};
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
  double lowest = infinity;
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
    assign_times(genes, options.independent_time);
    for (Descent& descent : descents) descent.observe();
  }
  assign_times(genes, options.independent_time);
  return curve.values();
}

}  // namespace velosplit::unitvelo
