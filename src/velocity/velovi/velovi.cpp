#include "velocity/velovi/velovi.hpp"

#include "network/adam.hpp"
#include "stats/summary.hpp"
#include "velocity/dynamical/latent_time.hpp"
#include "velocity/steady_state/steady_state.hpp"
#include "velocity/trained.hpp"
#include "velocity/velovi/network.hpp"
#include "velocity/velovi/uncertainty.hpp"

namespace velosplit {
namespace {

using namespace velovi;

constexpr Index quick_steps = 2500;
constexpr Index published_epochs = 500;
/// Epochs without a new best validation loss, after which the published schedule stops.
constexpr Index patience = 45;
constexpr double warming_share = 0.8;
constexpr Index posterior_samples = 25;
constexpr Index cells_per_reading = 256;

Panels rescaled(Panels panels) {
  for (Panel& panel : panels) {
    Lanes lowest = splat(infinity);
    Lanes highest = -lowest;
    for (const Lanes& cell : panel) {
      lowest = -max(-lowest, -cell);
      highest = max(highest, cell);
    }
    for (Lanes& cell : panel) cell = ratio(cell - lowest, highest - lowest);
  }
  return panels;
}

GeneFlags steady_state_genes(const PerLayer<Panels>& moments, float min_r2, std::vector<float>& r2) {
  const std::vector<Line> lines = steady_state_lines(moments);
  GeneFlags used;
  for (std::size_t gene = 0; gene < r2.size(); ++gene) {
    r2[gene] = lines[gene].r2;
    used.push_back(static_cast<std::uint8_t>(r2[gene] > min_r2 && lines[gene].slope > min_gamma));
  }
  return used;
}

Matrix side_by_side(const PerLayer<Panels>& moments, const std::vector<Index>& genes) {
  const Index run = 4 * divide_up(static_cast<Index>(genes.size()), 4);
  Matrix expression(static_cast<Index>(moments.spliced[0].size()), 2 * run);
  expression.set_columns(0, gene_major(moments.spliced, genes));
  expression.set_columns(run, gene_major(moments.unspliced, genes));
  return expression;
}

std::vector<float> train(Network& network, const Matrix& expression, bool published, Random& random,
                         const LossWatcher& watch) {
  const HeldOut cells = held_out(expression.rows(), published ? 0.9 : 1, random);
  Minibatches batches(cells.training, published ? 256 : 64, random.at(0));
  const Index steps = published ? published_epochs * batches.per_epoch() : quick_steps;
  Adam adam(network.weights(), {.epsilon = 0.01F, .decay = 0.01F, .longest = 10});
  LossCurve curve(steps, watch);
  double best = std::numeric_limits<double>::max();
  Index stale = 0;
  for (Index step = 0; step < steps && stale < patience; ++step) {
    const auto warmth = static_cast<float>(std::min(1.0, step / (warming_share * steps)));
    curve.add(network.add_gradient(expression.picked(batches.next()), warmth, random.at(1 + 2 * step)));
    // Small batches are noisy, so the quick schedule slows to a halt over its last quarter.
    const float left = static_cast<float>(steps - step) / static_cast<float>(steps);
    adam.step(published ? 0.01F : 0.02F * std::min(1.0F, 4 * left));
    if (cells.validation.empty() || (step + 1) % batches.per_epoch() != 0) continue;
    const double loss = network.validation_loss(expression.picked(cells.validation), random.at(2 + 2 * step));
    stale = loss < best ? 0 : stale + 1;
    best = std::min(best, loss);
  }
  return curve.values();
}

/// Stretches each gene's times to end at 20, and slows its velocities and rates to match.
void record(BlockFit& fit, const Kinetics& kinetics, Matrix velocity, Matrix time) {
  std::vector<float> stretch(time.columns(), 1e-6F);
  for (Index cell = 0; cell < time.rows(); ++cell) {
    for (Index gene = 0; gene < time.columns(); ++gene) stretch[gene] = std::max(stretch[gene], time[cell][gene]);
  }
  for (float& factor : stretch) factor = total_time / factor;
  for (Index cell = 0; cell < time.rows(); ++cell) {
    for (Index gene = 0; gene < time.columns(); ++gene) {
      velocity[cell][gene] /= stretch[gene];
      time[cell][gene] *= stretch[gene];
    }
  }
  const std::map<std::string, Kinetics::Row> names{{"fit_alpha", Kinetics::alpha},
                                                   {"fit_beta", Kinetics::beta},
                                                   {"fit_gamma", Kinetics::gamma},
                                                   {"fit_t_", Kinetics::switch_time}};
  for (const auto& [name, row] : names) {
    std::vector<float> values = kinetics.values(row);
    for (std::size_t gene = 0; gene < values.size(); ++gene)
      values[gene] *= row == Kinetics::switch_time ? stretch[gene] : 1 / stretch[gene];
    set_parameter(fit, name, values);
  }
  set_used(fit, fit.velocity, velocity.column_major());
  set_used(fit, fit.time, time.column_major());
}

}  // namespace

std::vector<float> VeloVI::shared_time(const Velocities& velocities, const Graph& smoothing,
                                       const std::vector<Index>& root_region) const {
  return latent_time(velocities.time, smoothing, root_region);
}

BlockFit VeloVI::fit_sample(const FitInput& input) const {
  BlockFit fit = steady_state_start(input, min_r2_);
  PerLayer<Panels> moments = fit.moments;
  GeneFlags chosen(input.genes.size(), 1);
  if (input_ == Input::rescaled) {
    for (const Layer layer : layers) moments[layer] = rescaled(std::move(moments[layer]));
    chosen = steady_state_genes(moments, min_r2_, fit.slopes.r2);
  }
  const std::vector<Index> used = use_genes(fit, chosen);
  if (used.empty()) return fit;
  const auto genes = static_cast<Index>(used.size());
  const Matrix expression = side_by_side(moments, used);
  set_own_units(fit, gene_major(moments.spliced, used));
  moments = {};

  Random random = training_stream(input, options_);
  Network network(expression, genes, options_.published ? 256 : 48, random);
  fit.training.loss = train(network, expression, options_.published, random, input.watch);

  const Index cells = expression.rows();
  Matrix velocity(cells, genes);
  Matrix time(cells, genes);
  std::vector<Matrix> samples(options_.extrinsic ? posterior_samples : 0, velocity);
  const Random reading = random.at(0).at(0);
  std::vector<float>& intrinsic = fit.training.cells["intrinsic"];
  for (Index first = 0; first < cells; first += cells_per_reading) {
    const Matrix some = expression.picked(sequence(first, std::min(cells, first + cells_per_reading)));
    const Network::Posterior found = network.posterior(some, posterior_samples, reading.at(first));
    std::ranges::copy(found.velocity.all(), velocity.row(first).data());
    std::ranges::copy(found.time.all(), time.row(first).data());
    std::ranges::copy(directional_variance(found.samples), std::back_inserter(intrinsic));
    for (std::size_t at = 0; at < samples.size(); ++at)
      std::ranges::copy(found.samples[at].all(), samples[at].row(first).data());
  }
  if (options_.extrinsic) {
    Matrix ms(cells, genes);
    ms.set_columns(0, gene_major(fit.moments.spliced, used));
    for (Matrix& sample : samples) sample = expected_future(ms, sample, input.preprocessed.neighbours);
    fit.training.cells["extrinsic"] = directional_variance(samples);
  }
  record(fit, network.kinetics(), std::move(velocity), std::move(time));
  return fit;
}

}  // namespace velosplit
