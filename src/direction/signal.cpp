#include "direction/signal.hpp"

#include <functional>
#include <optional>

#include "direction/steps.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr Index flips = 256;
/// Neighbouring cells are smoothed over nearly the same cells, so a sample of them says as much as all do.
constexpr Index sampled_cells = 1024;
/// A smaller group counts towards all cells, but is not tested itself.
constexpr Index fewest_in_group = 10;
constexpr Index fewest_sampled_in_group = 32;
/// A twin is not a perfect copy. What it misses has one sign in most genes, and so leaves resting data a ratio above 1
/// that grows with their number. Only the ratio less this is tested; docs/accuracy.md has the false-call rates.
float allowance_for(Index genes) { return std::sqrt(static_cast<float>(genes)) / 24; }

/// A ratio for each flip. The first is the data's own.
using Ratios = std::vector<float>;

Matrix inner_products(const Matrix& rows) {
  Matrix products(rows.rows(), rows.rows());
  add_product_by_transposed(products, rows, rows);
  return products;
}

void centre_columns(Matrix& matrix) {
  for (Index four = 0; four < matrix.fours(); ++four) {
    Float4 sum{};
    for (Index row = 0; row < matrix.rows(); ++row) sum += matrix.row(row)[four];
    for (Index row = 0; row < matrix.rows(); ++row) matrix.row(row)[four] -= sum / static_cast<float>(matrix.rows());
  }
}

/// The share of a cell's squared step that lies along the step that another method's arrows give it. `along` is the
/// first step's product with each change.
float share_along(OwnSteps& judged, Index cell, std::span<const Index> others, const Matrix& overlap,
                  const Matrix& along, float squared) {
  std::vector<float> cosines;
  for (const Index other : others) {
    std::vector<Float4> votes(divide_up(judged.genes(), 4));
    judged.add_votes(cell, other, votes);
    cosines.push_back(total(std::accumulate(votes.begin(), votes.end(), Float4{})));
  }
  float product = 0;
  float own_squared = 0;
  for (Index at = 0; at < cosines.size(); ++at) {
    product += cosines[at] * along[at][0];
    own_squared += cosines[at] * std::inner_product(cosines.begin(), cosines.end(), overlap[at], 0.0F);
  }
  return product > 0 && own_squared * squared > 0 ? product * product / (own_squared * squared) : 0;
}

/// With d the change towards a neighbour, less its mean over the neighbours, and c its product with the excess, the
/// cell's step is the sum of c d. Adds that step's squared length, over its mean under all possible flips.
VELOSPLIT_KERNEL void add_cell(const Steps& steps, std::optional<OwnSteps>& judged, const Neighbours& neighbours,
                               Index cell, const Matrix& signs, Ratios& sums) {
  const Index* others = neighbours.index.data() + neighbours.start[cell];
  const Index count = neighbours.start[cell + 1] - neighbours.start[cell];
  Matrix changes(count, steps.genes());
  Matrix votes(count, steps.genes());
  for (Index at = 0; at < count; ++at) {
    steps.change(cell, others[at], changes.row(at));
    steps.excess(cell, others[at], votes.row(at));
  }
  centre_columns(changes);
  std::ranges::transform(votes.all(), changes.all(), votes.all().begin(), std::multiplies());

  const Matrix overlap = inner_products(changes);
  const Matrix covariance = inner_products(votes);
  const float expected =
      total(std::inner_product(overlap.all().begin(), overlap.all().end(), covariance.all().begin(), Float4{}));
  Matrix cosines(count, flips);
  add_product(cosines, votes, signs);
  Matrix weighted(count, flips);
  add_product(weighted, overlap, cosines);
  for (Index flip = 0; flip < flips; ++flip) {
    float squared = 0;
    for (Index at = 0; at < count; ++at) squared += cosines[at][flip] * weighted[at][flip];
    if (judged && flip == 0) squared *= share_along(*judged, cell, {others, count}, overlap, weighted, squared);
    sums[flip] += expected > 0 ? squared / expected : 1;
  }
}

/// Puts all tests on one scale. The cube root of a sum of squares is nearly normal.
Ratios standardised(Ratios ratios, float allowance) {
  ratios[0] = std::max(ratios[0] - allowance, 0.0F);
  for (float& ratio : ratios) ratio = std::cbrt(ratio);
  const auto flipped = std::span(ratios).subspan(1);
  const float centre = mean(flipped);
  const float spread = deviation(flipped, 1);
  for (float& ratio : ratios) ratio = spread > 0 ? (ratio - centre) / spread : 0;
  return ratios;
}

double share_reaching(const Ratios& scores, float observed) {
  const auto reached = std::count_if(scores.begin() + 1, scores.end(), [&](float score) { return score >= observed; });
  return static_cast<double>(reached + 1) / flips;
}

/// Westfall and Young's step-down adjustment: each test faces the highest score among itself and the weaker tests.
std::vector<GroupSignal> tested(const std::vector<Ratios>& tests, float allowance) {
  std::vector<Ratios> scores(tests.size());
  std::ranges::transform(tests, scores.begin(), [&](const Ratios& ratios) { return standardised(ratios, allowance); });
  std::vector<Index> order = sequence(0, static_cast<Index>(tests.size()));
  std::erase_if(order, [&](Index test) { return std::isnan(tests[test][0]); });
  std::ranges::stable_sort(order, {}, [&](Index test) { return scores[test][0]; });
  std::vector<GroupSignal> signals(tests.size());
  Ratios highest(flips, -infinity);
  for (const Index test : order) {
    std::ranges::transform(highest, scores[test], highest.begin(), std::ranges::max);
    signals[test] = {tests[test][0], share_reaching(scores[test], scores[test][0]),
                     share_reaching(highest, scores[test][0])};
  }
  for (std::size_t at = order.size(); at-- > 1;) {
    double& weaker = signals[order[at - 1]].adjusted_p;
    weaker = std::max(weaker, signals[order[at]].adjusted_p);
  }
  return signals;
}

}  // namespace

Signal directed_signal(const Excess& excess, const Neighbours& neighbours, const std::vector<Index>& group,
                       Index groups, std::uint32_t seed) {
  if (excess.genes.empty()) return {.groups = std::vector<GroupSignal>(groups)};
  const Index cells = neighbours.lists();
  const Steps steps(excess, cells);
  std::optional<OwnSteps> judged;
  if (!excess.judged.ms.empty()) judged.emplace(excess, cells);
  const Matrix signs = sign_flips(excess.genes, flips, seed);
  std::vector<std::vector<Index>> members(groups);
  for (Index cell = 0; cell < cells; ++cell) members.at(group[cell]).push_back(cell);

  // The last test is of all cells. Groups join it in the order of their first cells, which no naming changes.
  std::vector<Ratios> tests(groups + 1, Ratios(flips, missing));
  std::ranges::fill(tests[groups], 0);
  for (Index cell = 0; cell < cells; ++cell) {
    const std::vector<Index>& own = members[group[cell]];
    if (own[0] != cell) continue;
    const std::size_t taken =
        std::min(own.size(), std::max<std::size_t>(fewest_sampled_in_group, own.size() * sampled_cells / cells));
    Ratios& ratios = tests[group[cell]] = Ratios(flips);
    for (std::size_t at = 0; at < taken; ++at)
      add_cell(steps, judged, neighbours, own[at * own.size() / taken], signs, ratios);
    for (Index flip = 0; flip < flips; ++flip) {
      ratios[flip] /= static_cast<float>(taken);
      tests[groups][flip] += ratios[flip] * static_cast<float>(own.size()) / static_cast<float>(cells);
    }
    if (own.size() < fewest_in_group) std::ranges::fill(ratios, missing);
  }
  std::vector<GroupSignal> signals = tested(tests, allowance_for(steps.genes()));
  Signal signal{signals.back().ratio, std::ranges::min(signals, {}, &GroupSignal::adjusted_p).adjusted_p, signals};
  signal.groups.pop_back();
  return signal;
}

}  // namespace velosplit
