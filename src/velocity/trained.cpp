#include "velocity/trained.hpp"

#include <utility>

#include "stats/summary.hpp"
#include "velocity/steady_state/steady_state.hpp"

namespace velosplit {

BlockFit steady_state_start(const FitInput& input, float min_r2) {
  return SteadyState(SteadyState::Order::first, min_r2).fit_sample(input);
}

std::vector<Index> use_genes(BlockFit& fit, GeneFlags used) {
  if (flagged(used).size() < fewest_velocity_genes) std::ranges::fill(used, 0);
  fit.slopes.alpha.assign(used.size(), missing);
  fit.slopes.gamma.assign(used.size(), missing);
  fit.slopes.used = std::move(used);
  return flagged(fit.slopes.used);
}

void set_parameter(BlockFit& fit, const std::string& name, std::span<const float> values) {
  std::vector<float>& all = fit.slopes.parameters[name];
  all.assign(fit.slopes.used.size(), missing);
  const float* next = values.data();
  for (const Index gene : flagged(fit.slopes.used)) all[gene] = *next++;
}

void set_used(const BlockFit& fit, Panels& panels, std::span<const float> values) {
  const std::size_t cells = fit.moments.spliced[0].size();
  panels.assign(fit.moments.spliced.size(), Panel(cells, splat(missing)));
  for (const Index gene : flagged(fit.slopes.used)) {
    set_gene(panels, gene, values.first(cells));
    values = values.subspan(cells);
  }
}

void set_own_units(BlockFit& fit, std::span<const float> expression) {
  const std::size_t cells = fit.moments.spliced[0].size();
  std::vector<float> units;
  for (const Index gene : flagged(fit.slopes.used)) {
    const std::span own = expression.subspan(units.size() * cells, cells);
    const float spread = deviation(own, 0);
    units.push_back(spread > 0 ? deviation(gene_major(fit.moments.spliced, {&gene, 1}), 0) / spread : 0);
    set_gene(fit.moments.spliced, gene, own);
  }
  set_parameter(fit, "velocity_unit", units);
}

Random training_stream(const FitInput& input, const TrainingOptions& options) {
  return Random(options.seed, Purpose::training).at(input.sample.stream());
}

std::vector<float> stretched(std::vector<float> values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  for (float& value : values) value = highest > lowest ? (value - lowest) / (highest - lowest) : 0;
  return values;
}

}  // namespace velosplit
