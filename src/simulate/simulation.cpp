#include "simulate/simulation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace velosplit {
namespace {

constexpr double never = 1e3;
constexpr double dynamic_share = 0.5;
constexpr double boosted_share = 0.15;
constexpr double donor_spread = 0.2;
constexpr double ramp_rate = 2;
constexpr double boost_factor = 6;
constexpr double gap_time = 0.3;
/// In stalled, the knockout's cells come to rest halfway through their third stage.
constexpr double stall_time = 0.625;
constexpr Index bridge_cells = 3;
constexpr Index batch_count = 3;
constexpr double batch_spread = 0.5;
constexpr double stage_spread = 0.15;
constexpr double stage_blur = 0.04;
/// In resting-types, the first genes are hormones, one for each fate, and the next is a long nuclear RNA.
constexpr Index hormones = 3;

double log_normal(Random& random, double median, double spread) { return median * std::exp(spread * random.normal()); }

/// Two scenarios leave the middle of the lineage empty, and one of them strings a few cells evenly across it.
double drawn_time(const std::string& scenario, Index cell, double uniform) {
  if (scenario != "bridge" && scenario != "islands") return uniform;
  if (scenario == "bridge" && cell < bridge_cells) return 0.5 + gap_time * ((cell + 1.0) / (bridge_cells + 1) - 0.5);
  return uniform * (1 - gap_time) + (uniform < 0.5 ? 0 : gap_time);
}

}  // namespace

Simulation::Simulation(const SimulationOptions& options)
    : options_(options),
      fates_(options.scenario == "branching" || options.scenario == "resting-types" ? 3 : 1),
      uniform_(options.scenario == "no-dynamics"),
      at_rest_(uniform_ || options.scenario.starts_with("resting")) {
  for (Index cell = 0; cell < options.cells; ++cell) {
    Random random = stream(Purpose::simulated_cells).at(cell);
    cells_.time.push_back(static_cast<float>(drawn_time(options.scenario, cell, random.uniform())));
    cells_.fate.push_back(random.below(fates_));
    cells_.depth.push_back(static_cast<float>(log_normal(random, 1, 0.3)));
    cells_.donor.push_back(cell % options.donors);
    if (options.scenario == "stalled")
      cells_.condition.push_back((options.donors > 1 ? cells_.donor.back() : cell) % 2);
    if (options.scenario == "batches") cells_.batch.push_back(cell % batch_count);
    if (options.scenario == "stages")
      cells_.batch.push_back(
          static_cast<Index>(batch_count * std::clamp(cells_.time.back() + stage_blur * random.normal(), 0.0, 0.999)));
  }
  for (Index number = 0; number < options.genes; ++number) genes_.push_back(draw_gene(number));
}

/// As insulin does in a beta cell, a hormone comes to hold about half of its fate's molecules, hardly any of them
/// unspliced. As Malat1 does, the nuclear RNA holds a large share of the unspliced ones, and more so in later states.
Simulation::Gene Simulation::dominant_gene(Index number) const {
  const bool is_hormone = number < hormones;
  Gene gene{.on = is_hormone ? branch_time : branch_time / 2, .off = never, .boost = never};
  gene.kinetics.gamma = 4;
  gene.kinetics.beta = gene.kinetics.gamma / (is_hormone ? 0.005 : 3);
  gene.high = options_.depth * options_.genes * gene.kinetics.gamma * (is_hormone ? 1 : 0.04);
  gene.low = gene.high * (is_hormone ? 0.002 : 0.2);
  gene.fates = is_hormone ? 1U << number : ~0U;
  return gene;
}

Simulation::Gene Simulation::draw_gene(Index number) const {
  if (options_.scenario == "resting-types" && number <= hormones) return dominant_gene(number);
  Random random = Random(options_.seed, Purpose::simulated_genes).at(number);
  Gene gene;
  gene.kinetics.gamma = log_normal(random, 7, 0.4);
  gene.kinetics.beta = gene.kinetics.gamma / log_normal(random, 0.25, 0.5);
  // Most genes are rare and a few are abundant; the median is set so that the mean is the depth asked for.
  constexpr double spread = 1.2;
  const double level = log_normal(random, options_.depth * std::exp(-spread * spread / 2), spread);
  gene.low = gene.high = level * gene.kinetics.gamma;
  gene.on = gene.off = gene.boost = never;
  // If most genes were boosted, normalising each layer to one depth would cancel the boost.
  const bool boosted = options_.scenario == "boost";
  if (random.uniform() >= (boosted ? boosted_share : dynamic_share)) return gene;

  gene.high *= 2.5;
  gene.low = gene.high * log_normal(random, 0.04, 0.6);
  const double pattern = random.uniform();
  if (boosted) {  // Rises all along, and sharply at the end.
    gene.high /= 5;
    gene.boost = random.uniform(0.92, 0.96);
  } else if (pattern < 0.25) {  // A progenitor gene, switched off on the way.
    gene.on = -never;
    gene.off = random.uniform(0, 0.55);
  } else if (pattern < 0.55) {  // A pulse.
    gene.on = random.uniform(0, 0.55);
    gene.off = gene.on + random.uniform(0.15, 0.4);
  } else {  // A gene of maturing cells.
    gene.on = random.uniform(0.2, 0.85);
  }
  gene.fates = random.uniform() < 0.8 ? 1U << random.below(fates_) : ~0U;
  return gene;
}

Abundance Simulation::along_lineage(const Gene& gene, Index cell) const {
  const double now = cells_.time[cell];
  if (gene.boost != never) {
    const double alpha = gene.high * std::exp(ramp_rate * (std::min(now, gene.boost) - branch_time));
    return gene.kinetics.advance(gene.kinetics.growing_state(alpha, ramp_rate), boost_factor * alpha,
                                 std::max(0.0, now - gene.boost));
  }
  const bool in_fate = ((gene.fates >> cells_.fate[cell]) & 1U) != 0;
  const auto happens = [&](double time) { return time < branch_time || in_fate ? time : never; };
  const double on = happens(gene.on);
  const double off = happens(gene.off);
  Abundance state = gene.kinetics.steady_state(on < 0 ? gene.high : gene.low);
  if (now <= on) return state;
  if (on >= 0) state = gene.kinetics.advance(state, gene.high, std::min(now, off) - on);
  return now > off ? gene.kinetics.advance(state, gene.low, now - off) : state;
}

Random Simulation::stream(Purpose purpose) const {
  const Random random(options_.seed, purpose);
  return options_.sample == 0 ? random : random.at(std::uint64_t{options_.sample} << 32U);
}

Simulation::Gene Simulation::in_donor(Index number, Index cell) const {
  Gene gene = genes_.at(number);
  if (options_.donors == 1) return gene;
  Random random = stream(Purpose::simulated_donors).at(cells_.donor[cell]).at(number);
  gene.kinetics.gamma *= log_normal(random, 1, donor_spread);
  return gene;
}

bool Simulation::rests(Index cell) const {
  return at_rest_ || (!cells_.condition.empty() && cells_.condition[cell] == 1 && cells_.time[cell] > stall_time);
}

Abundance Simulation::state(const Gene& gene, Index number, Index cell) const {
  if (uniform_ && gene.low != gene.high) {
    // Each cell has its own constant rate. That ties the layers together, as a velocity gene needs, with no structure.
    Random random = stream(Purpose::simulated_cells).at(cell).at(number);
    return gene.kinetics.steady_state(gene.high / 2.5 * random.gamma(1));
  }
  const Abundance moving = along_lineage(gene, cell);
  return rests(cell) ? gene.kinetics.steady_state(gene.kinetics.gamma * moving.spliced) : moving;
}

std::vector<float> Simulation::slopes() const {
  std::vector<float> result(genes_.size());
  std::ranges::transform(genes_, result.begin(),
                         [](const Gene& gene) { return static_cast<float>(gene.kinetics.gamma / gene.kinetics.beta); });
  return result;
}

std::vector<std::uint8_t> Simulation::dynamic() const {
  std::vector<std::uint8_t> result(genes_.size());
  std::ranges::transform(genes_, result.begin(), [&](const Gene& gene) { return !at_rest_ && gene.low != gene.high; });
  return result;
}

std::vector<float> Simulation::velocity(Index first_gene, Index end_gene) const {
  std::vector<float> result;
  for (Index number = first_gene; number < end_gene; ++number) {
    for (Index cell = 0; cell < options_.cells; ++cell) {
      const Gene gene = in_donor(number, cell);
      const double rate = rests(cell) || gene.low == gene.high ? 0 : gene.kinetics.velocity(state(gene, number, cell));
      result.push_back(static_cast<float>(rate / gene.kinetics.beta));
    }
  }
  return result;
}

GeneCounts Simulation::counts(Layer layer, Index first_gene, Index end_gene) const {
  GeneCounts result{.width = options_.cells};
  const Random streams = stream(Purpose::simulated_counts).at(options_.replicate).at(static_cast<Index>(layer));
  for (Index number = first_gene; number < end_gene; ++number) {
    // Each batch captures each gene's two layers with its own efficiency.
    Random effects = stream(Purpose::simulated_batches).at(number).at(static_cast<Index>(layer));
    std::array<double, batch_count> capture{};
    for (double& factor : capture)
      factor = log_normal(effects, 1, options_.scenario == "stages" ? stage_spread : batch_spread);
    for (Index cell = 0; cell < options_.cells; ++cell) {
      const auto [unspliced, spliced] = state(in_donor(number, cell), number, cell);
      const double expected = (layer == Layer::spliced ? spliced : unspliced) * cells_.depth[cell] *
                              (cells_.batch.empty() ? 1 : capture[cells_.batch[cell]]);
      const std::uint32_t count = streams.at(number).at(cell).negative_binomial(expected, options_.size);
      if (count > 0) result.push(cell, count);
    }
    result.end_list();
  }
  return result;
}

}  // namespace velosplit
