#include "direction/flow.hpp"

#include <array>
#include <functional>
#include <set>

#include "direction/steps.hpp"
#include "stats/adjust.hpp"

namespace velosplit {
namespace {

constexpr Index flips_per_batch = 1024;
/// With 100 flips for each flow, one flow alone can reach an adjusted p-value of 0.01.
constexpr Index flips_per_flow = 100;
constexpr Index fewest_flips = 10'000;

/// Pairs of neighbours, each the way round that counts as forward.
using Path = std::vector<std::array<Index, 2>>;

/// Calls visit(cell, other) once for each pair of neighbours.
template <typename Visit>
void each_pair(const Neighbours& neighbours, Visit visit) {
  const Graph graph = neighbourhoods(neighbours);
  for (Index cell = 0; cell < graph.lists(); ++cell) {
    graph.each(cell, [&](Index other, float) {
      if (other > cell) visit(cell, other);
    });
  }
}

/// Scales votes so that their sizes add up to 1, and returns their sum.
float as_shares(std::span<Float4> votes) {
  Float4 sizes{};
  for (const Float4 four : votes) sizes += four < 0 ? -four : four;
  Float4 sum{};
  for (Float4& four : votes) sum += four *= total(sizes) > 0 ? 1 / total(sizes) : 0;
  return total(sum);
}

/// For each row of votes, the size of its sum under every flip. The unflipped sum goes into its flow: it comes from the
/// same product, so that a flip which changes no sign ties with it exactly.
std::vector<std::vector<float>> flipped_sizes(const Matrix& votes, const std::vector<Index>& genes, std::uint32_t seed,
                                              std::vector<Flow>& flows) {
  std::vector<std::vector<float>> sizes(votes.rows());
  const Index batches = divide_up(std::max(fewest_flips, flips_per_flow * votes.rows()), flips_per_batch);
  for (Index batch = 0; batch < batches; ++batch) {
    Matrix sums(votes.rows(), flips_per_batch);
    add_product(sums, votes, sign_flips(genes, flips_per_batch, seed, batch));
    for (Index row = 0; row < votes.rows(); ++row) {
      flows[row].net = std::clamp(sums[row][0], -1.0F, 1.0F);
      for (Index flip = 1; flip < flips_per_batch; ++flip) sizes[row].push_back(std::abs(sums[row][flip]));
    }
  }
  return sizes;
}

/// The size that a flow must pass to have a p-value of at most `level`.
float bound_at(std::vector<float> sizes, double level) {
  const auto allowed = static_cast<Index>(level * static_cast<double>(sizes.size() + 1));
  if (allowed == 0) return 1;
  std::ranges::nth_element(sizes, sizes.begin() + allowed - 1, std::greater());
  return sizes[allowed - 1];
}

void judge(std::vector<Flow>& flows, const std::vector<std::vector<float>>& sizes, double signal_p) {
  std::vector<double> p;
  for (std::size_t at = 0; at < flows.size(); ++at) {
    const auto reached = std::ranges::count_if(sizes[at], [&](float size) { return size >= std::abs(flows[at].net); });
    p.push_back(flows[at].p = static_cast<double>(reached + 1) / static_cast<double>(sizes[at].size() + 1));
  }
  const std::vector<double> adjusted = adjusted_p(p);
  const auto passing = std::ranges::count_if(adjusted, [](double value) { return value <= significance; });
  const double level = significance * std::max(1.0, static_cast<double>(passing)) / static_cast<double>(p.size());
  for (std::size_t at = 0; at < flows.size(); ++at) {
    Flow& flow = flows[at];
    flow.adjusted_p = flow.net * flow.raw > 0 ? std::max(adjusted[at], signal_p) : 1;
    flow.null = bound_at(sizes[at], level);
    if (flow.adjusted_p > significance && flow.null < std::abs(flow.net)) flow.null = 1;
  }
}

std::vector<Flow> tested_flows(const Excess& excess, Index cells, const std::vector<Path>& paths,
                               const FlowOptions& options) {
  std::vector<Flow> flows(paths.size());
  if (excess.genes.empty() || paths.empty()) return flows;
  const Steps steps(excess, cells);
  OwnSteps own(excess, cells);
  Matrix votes(static_cast<Index>(paths.size()), steps.genes());
  std::vector<Float4> change(votes.fours());
  std::vector<Float4> moving(votes.fours());
  for (Index row = 0; row < paths.size(); ++row) {
    std::vector<Float4> raw_votes(divide_up(own.genes(), 4));
    for (const auto [from, to] : paths[row]) {
      steps.change(from, to, change);
      steps.excess(from, to, moving);
      add_products(votes.row(row), change, moving);
      own.add_votes(from, to, raw_votes);
    }
    as_shares(votes.row(row));
    flows[row].raw = as_shares(raw_votes);
  }
  judge(flows, flipped_sizes(votes, excess.genes, options.seed, flows), options.signal_p);
  return flows;
}

Index distinct_cells(const Path& path, Index side) {
  std::set<Index> cells;
  for (const auto& step : path) cells.insert(step.at(side));
  return static_cast<Index>(cells.size());
}

}  // namespace

std::vector<Boundary> boundary_flows(const Excess& excess, const Neighbours& neighbours,
                                     const std::vector<Index>& group, Index groups, const FlowOptions& options) {
  // In the order that the cells give them, since a matrix product's rounding depends on a row's place.
  std::map<std::pair<Index, Index>, std::size_t> places;
  std::vector<Path> paths;
  each_pair(neighbours, [&](Index from, Index to) {
    if (group[from] > group[to]) std::swap(from, to);
    if (group[from] == group[to] || group[to] >= groups) return;
    const auto [place, is_new] = places.try_emplace({group[from], group[to]}, paths.size());
    if (is_new) paths.emplace_back();
    paths[place->second].push_back({from, to});
  });
  std::erase_if(paths, [](const Path& path) {
    return std::min(distinct_cells(path, 0), distinct_cells(path, 1)) < fewest_on_a_side;
  });
  const std::vector<Flow> flows = tested_flows(excess, neighbours.lists(), paths, options);
  std::vector<Boundary> boundaries;
  for (std::size_t at = 0; at < paths.size(); ++at) {
    const auto [from, to] = paths[at][0];
    boundaries.push_back(
        {flows[at], group[from], group[to], distinct_cells(paths[at], 0) + distinct_cells(paths[at], 1)});
  }
  std::ranges::sort(boundaries, {}, [](const Boundary& boundary) { return std::pair(boundary.from, boundary.to); });
  return boundaries;
}

std::vector<Flow> flows_along(const Excess& excess, const Neighbours& neighbours, const std::vector<float>& rank,
                              Index parts, const FlowOptions& options) {
  std::vector<Path> paths(parts + 1);
  each_pair(neighbours, [&](Index from, Index to) {
    if (rank[from] > rank[to]) std::swap(from, to);
    if (!(rank[from] < rank[to])) return;
    const auto part = static_cast<Index>(static_cast<float>(parts) * (rank[from] + rank[to]) / 2);
    paths[std::min(part, parts - 1)].push_back({from, to});
    paths[parts].push_back({from, to});
  });
  return tested_flows(excess, neighbours.lists(), paths, options);
}

SignTally sign_tally(const Flow& full, const std::vector<Flow>& refits) {
  SignTally tally;
  for (const Flow& flow : refits) {
    const bool keeps_sign = static_cast<double>(flow.net) * full.net > 0;
    tally.of += static_cast<Index>(!std::isnan(flow.net));
    tally.kept += static_cast<Index>(keeps_sign);
    tally.clear += static_cast<Index>(keeps_sign && std::abs(flow.net) > flow.null);
  }
  return tally;
}

}  // namespace velosplit
