#include "velocity/sctour/sctour.hpp"

#include "network/adam.hpp"
#include "stats/summary.hpp"
#include "velocity/sctour/network.hpp"
#include "velocity/trained.hpp"

namespace velosplit {
namespace {

constexpr Index cells_per_reading = 512;

struct Schedule {
  Index hidden;
  Index batch;
  double training_share;
  float rate;
  Index steps;
};

Schedule schedule_for(Index cells, bool published) {
  if (!published) return {.hidden = 64, .batch = 128, .training_share = 1, .rate = 2e-3F, .steps = 1200};
  constexpr Index batch = 1024;
  const double share = cells <= 10'000 ? 0.9 : 0.2;
  const auto epochs = static_cast<Index>(std::min(400.0, std::round(4e6 / std::round(share * cells))));
  return {128, batch, share, 1e-3F, epochs * divide_up(static_cast<Index>(std::ceil(share * cells)), batch)};
}

Matrix logged_counts(const FitInput& input) {
  const GeneCounts counts = input.sample.read(Layer::spliced, input.genes);
  Matrix logged(input.sample.cells(), counts.lists());
  for (Index gene = 0; gene < counts.lists(); ++gene)
    counts.each(gene,
                [&](Index cell, std::uint32_t count) { logged[cell][gene] = std::log1p(static_cast<float>(count)); });
  return logged;
}

/// ln(1 + detected genes), among all genes of the file.
std::vector<float> logged_detection(const Sample& sample) {
  std::vector<float> detected(sample.cells());
  for (const std::vector<Index>& genes : gene_blocks(sample.genes())) {
    for (const Index cell : sample.read(Layer::spliced, genes).index) ++detected[cell];
  }
  for (float& count : detected) count = std::log1p(count);
  return detected;
}

/// Each gene's share of its cell's logged counts, averaged over neighbourhoods: what the velocities are a change of.
std::vector<float> smoothed_shares(const Matrix& logged, const Neighbours& neighbours) {
  const Graph smoothing = Smoother(neighbourhoods(neighbours)).weights();
  std::vector<float> library(logged.rows());
  for (Index cell = 0; cell < logged.rows(); ++cell)
    library[cell] = std::accumulate(logged[cell], logged[cell] + logged.columns(), 1e-8F);
  Matrix shares(logged.rows(), logged.columns());
  for (Index cell = 0; cell < logged.rows(); ++cell) {
    smoothing.each(cell, [&](Index other, float weight) {
      const Float4* next = logged.row(other).data();
      for (Float4& sum : shares.row(cell)) sum += weight / library[other] * *next++;
    });
  }
  return shares.column_major();
}

}  // namespace

BlockFit ScTour::fit_sample(const FitInput& input) const {
  BlockFit fit = steady_state_start(input, 0);
  use_genes(fit, GeneFlags(input.genes.size(), 1));
  const Matrix logged = logged_counts(input);
  const Schedule schedule = schedule_for(logged.rows(), options_.published);
  Random random = training_stream(input, options_);
  sctour::Network network(logged.columns(), schedule.hidden, random);
  Minibatches batches(held_out(logged.rows(), schedule.training_share, random).training, schedule.batch, random.at(0));
  Adam adam(network.weights(), {.epsilon = 0.01F, .penalty = 1e-6F});
  LossCurve curve(schedule.steps, input.watch);
  for (Index step = 0; step < schedule.steps; ++step) {
    curve.add(network.add_gradient(logged.picked(batches.next()), random.at(1 + step)));
    adam.step(schedule.rate);
  }

  Training& training = fit.training;
  std::vector<float> time = network.time(logged);
  training.loss = curve.values();
  training.depth_correlation = pearson(time, logged_detection(input.sample));
  training.reversed = input.root_region.empty() ? training.depth_correlation > 0
                                                : mean(picked(normalised_ranks(time), input.root_region)) > 0.5F;
  const float direction = training.reversed ? -1 : 1;
  for (float& value : time) value *= direction;
  training.cells["time"] = stretched(time);

  Matrix velocity(logged.rows(), logged.columns());
  for (Index first = 0; first < logged.rows(); first += cells_per_reading) {
    const Matrix some = logged.picked(sequence(first, std::min(logged.rows(), first + cells_per_reading)));
    std::ranges::copy(network.velocity(some, direction).all(), velocity.row(first).data());
  }
  set_used(fit, fit.velocity, velocity.column_major());
  set_parameter(fit, "fit_dispersion", network.dispersions());
  set_own_units(fit, smoothed_shares(logged, input.preprocessed.neighbours));
  return fit;
}

}  // namespace velosplit
