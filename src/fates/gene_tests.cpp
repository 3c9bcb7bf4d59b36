#include "fates/gene_tests.hpp"

#include <cmath>
#include <functional>
#include <numbers>

#include "base/simd.hpp"
#include "stats/adjust.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr float fewest_molecules = 20;
constexpr Index top_places = 50;

/// The p-values of a test's alternatives, of which at most one can hold.
struct Outcome {
  double up = 1;
  double down = 1;
  float effect = missing;
};

using Test = std::function<Outcome(const Association&, Index gene)>;

double twice_median(std::vector<double> p) {
  const auto middle = p.begin() + static_cast<std::ptrdiff_t>((p.size() - 1) / 2);
  std::ranges::nth_element(p, middle);
  return std::min(1.0, 2 * *middle);
}

/// No p-value is 0, though a float cannot hold the smallest.
std::vector<float> as_floats(const std::vector<double>& p) {
  std::vector<float> floats(p.size());
  std::ranges::transform(p, floats.begin(), [](double value) { return static_cast<float>(std::max(value, 1e-37)); });
  return floats;
}

std::vector<float> top_shares(const std::vector<std::vector<float>>& effects) {
  std::vector<float> shares(effects[0].size());
  for (const std::vector<float>& effect : effects) {
    std::vector<Index> order = sequence(0, static_cast<Index>(effect.size()));
    std::erase_if(order, [&](Index at) { return !(effect[at] > 0); });
    std::ranges::stable_sort(order, std::greater(), [&](Index at) { return effect[at]; });
    order.resize(std::min<std::size_t>(top_places, order.size()));
    for (const Index at : order) ++shares[at];
  }
  for (float& share : shares) share /= static_cast<float>(effects.size());
  return shares;
}

GeneTests combined(const std::vector<Association>& halves, const Association& whole, const Test& test) {
  GeneTests tests{.genes = sequence(0, static_cast<Index>(whole.molecules.size()))};
  std::erase_if(tests.genes, [&](Index gene) { return whole.molecules[gene] < fewest_molecules; });
  std::vector<std::vector<float>> effects(halves.size());
  std::vector<double> p;
  std::vector<double> usual;
  for (const Index gene : tests.genes) {
    std::vector<double> up;
    std::vector<double> down;
    for (std::size_t at = 0; at < halves.size(); ++at) {
      const Outcome found = halves[at].z.empty() ? Outcome{} : test(halves[at], gene);
      up.push_back(found.up);
      down.push_back(found.down);
      effects[at].push_back(found.effect);
    }
    p.push_back(std::min(twice_median(up), twice_median(down)));
    const Outcome found = test(whole, gene);
    usual.push_back(std::min(found.up, found.down));
  }
  const auto called = [](const std::vector<double>& values) {
    return std::ranges::count_if(values, [](double value) { return value <= significance; });
  };
  tests.effect = mean_by_position(effects);
  tests.p = as_floats(p);
  tests.adjusted_p = as_floats(adjusted_p(p));
  tests.top_share = top_shares(effects);
  tests.usual_share = static_cast<float>(called(usual)) / static_cast<float>(usual.size());
  tests.usual_called = static_cast<Index>(called(adjusted_p(usual)));
  return tests;
}

}  // namespace

GeneTests trend_tests(const std::vector<Association>& halves, const Association& whole) {
  return combined(halves, whole, [](const Association& found, Index gene) {
    double squares = 0;
    float explained = 0;
    for (std::size_t at = 0; at < found.z.size(); ++at) {
      squares += found.z[at][gene] * found.z[at][gene];
      explained += found.correlation[at][gene] * found.correlation[at][gene];
    }
    // The tail of chi-squared with four degrees of freedom.
    return Outcome{.up = std::exp(-squares / 2) * (1 + squares / 2), .effect = std::sqrt(explained)};
  });
}

GeneTests driver_tests(const std::vector<Association>& halves, const Association& whole, Index covariate) {
  return combined(halves, whole, [covariate](const Association& found, Index gene) {
    const double z = found.z[covariate][gene] / std::numbers::sqrt2;
    return Outcome{std::erfc(z), std::erfc(-z), found.correlation[covariate][gene]};
  });
}

}  // namespace velosplit
