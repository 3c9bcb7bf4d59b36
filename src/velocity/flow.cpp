#include "velocity/flow.hpp"

#include <array>
#include <functional>

#include "base/vector_math.hpp"
#include "stats/random.hpp"
#include "stats/summary.hpp"
#include "velocity/velocity_graph.hpp"

namespace velosplit {
namespace {

constexpr Index fewest_on_a_side = 5;
/// The true signs and 63 random ones. A flow above all but two of those has a p-value of at most 3 in 64.
constexpr Index trials = 64;
constexpr Index most_above = 2;

using Trials = std::array<Float4, trials / 4>;

struct Tally {
  std::array<Index, 2> cells{};
  Trials net{};
  Trials crossing{};
};

/// Flipping whole genes keeps the velocities' sizes and their smoothness over cells, and leaves no direction.
std::vector<Trials> random_signs(const std::vector<Index>& genes, std::uint32_t seed) {
  std::vector<Trials> signs(genes.size());
  for (Index at = 0; at < genes.size(); ++at) {
    const std::uint64_t bits = Random(seed, Purpose::flow_null).at(genes[at]).bits() << 1U;
    for (Index trial = 0; trial < trials; ++trial)
      signs[at][trial / 4][trial % 4] = ((bits >> trial) & 1U) == 0 ? 1 : -1;
  }
  return signs;
}

/// Each gene's part of the correlation between a standardised velocity and the change towards another cell.
VELOSPLIT_KERNEL void correlation_terms(std::span<const Float4> from, std::span<const Float4> to,
                                        std::span<const Float4> direction, Index genes, bool compare_roots,
                                        std::vector<Float4>& terms) {
  Float4 sum{};
  Float4 squares{};
  for (std::size_t at = 0; at < from.size(); ++at) {
    terms[at] = compare_roots ? signed_root(to[at] - from[at]) : to[at] - from[at];
    sum += terms[at];
    squares += terms[at] * terms[at];
  }
  const float centre = total(sum) / static_cast<float>(genes);
  const float spread = total(squares) - total(sum) * centre;
  const float scale = spread > 1e-6F * total(squares) ? 1 / std::sqrt(spread) : 0;
  for (std::size_t at = 0; at < from.size(); ++at) terms[at] = (terms[at] - centre) * scale * direction[at];
}

/// In two passes, since the sums of one would not fit in the registers.
VELOSPLIT_KERNEL Trials signed_sums(const std::vector<Float4>& terms, const std::vector<Trials>& signs) {
  constexpr Index pass = trials / 8;
  Trials result;
  for (Index first = 0; first < result.size(); first += pass) {
    std::array<Float4, pass> sums{};
    const auto* term = reinterpret_cast<const float*>(terms.data());
    for (const Trials& sign : signs) {
      for (Index at = 0; at < pass; ++at) sums[at] += *term * sign[first + at];
      ++term;
    }
    std::ranges::copy(sums, &result[first]);
  }
  return result;
}

/// Unscaled chances of a step, along the velocity and against it.
struct Weights {
  Trials along{};
  Trials against{};

  void add(const Trials& correlation) {
    for (Index at = 0; at < along.size(); ++at) {
      const Float4 weight = exp(transition_sharpness * correlation[at]);
      along[at] += weight;
      against[at] += 1 / weight;
    }
  }
};

void record(Tally& tally, bool is_from, const Weights& across, const Weights& all) {
  ++tally.cells[is_from ? 0 : 1];
  for (Index at = 0; at < tally.net.size(); ++at) {
    const Float4 along = across.along[at] / all.along[at];
    const Float4 against = across.against[at] / all.against[at];
    tally.net[at] += is_from ? along - against : against - along;
    tally.crossing[at] += along + against;
  }
}

Boundary boundary_of(std::pair<Index, Index> groups, const Tally& tally) {
  const auto net = [&](Index trial) { return tally.net[trial / 4][trial % 4] / tally.crossing[trial / 4][trial % 4]; };
  std::vector<float> sizes;
  for (Index trial = 1; trial < trials; ++trial) sizes.push_back(std::abs(net(trial)));
  std::ranges::sort(sizes, std::greater());
  return {groups.first, groups.second, tally.cells[0] + tally.cells[1], net(0), sizes[most_above]};
}

}  // namespace

std::vector<Boundary> boundary_flows(const Velocities& velocities, const Neighbours& neighbours, const Method& method,
                                     const std::vector<Index>& group, Index groups, std::uint32_t seed) {
  const Index cells = neighbours.lists();
  std::vector<Index> genes = method.velocity_genes(velocities);
  const CellVectors ms(picked_rows(velocities.ms, cells, genes), cells);
  CellVectors direction(picked_rows(velocities.values, cells, genes), cells);
  if (method.compares_roots()) direction.take_signed_roots();
  direction.standardise();
  for (Index& gene : genes) gene = velocities.genes[gene];
  const std::vector<Trials> signs = random_signs(genes, seed);
  const Graph graph = neighbourhoods(neighbours);

  std::map<std::pair<Index, Index>, Tally> tallies;
  std::vector<Float4> terms(ms[0].size());
  for (Index cell = 0; cell < cells; ++cell) {
    std::map<Index, Weights> across;
    graph.each(cell, [&](Index other, float) {
      if (group[cell] < groups && group[other] < groups && group[other] != group[cell])
        across.try_emplace(group[other]);
    });
    if (across.empty()) continue;
    Weights all;
    graph.each(cell, [&](Index other, float) {
      if (other == cell) return;
      correlation_terms(ms[cell], ms[other], direction[cell], ms.genes(), method.compares_roots(), terms);
      const Trials correlation = signed_sums(terms, signs);
      all.add(correlation);
      if (const auto side = across.find(group[other]); side != across.end()) side->second.add(correlation);
    });
    for (const auto& [other, weights] : across)
      record(tallies[std::minmax(group[cell], other)], group[cell] < other, weights, all);
  }

  std::vector<Boundary> boundaries;
  for (const auto& [pair, tally] : tallies) {
    if (std::ranges::min(tally.cells) >= fewest_on_a_side) boundaries.push_back(boundary_of(pair, tally));
  }
  return boundaries;
}

}  // namespace velosplit
