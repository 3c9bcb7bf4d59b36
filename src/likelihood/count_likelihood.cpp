#include "likelihood/count_likelihood.hpp"

#include <cmath>
#include <map>

#include "base/simd.hpp"
#include "simulate/kinetics.hpp"

namespace velosplit {
namespace {

constexpr Index branch_points = 11;
constexpr Index grid_points = 2 * branch_points + 2;
/// In relaxation times.
constexpr double falling_time = 4;

using GridValues = std::array<double, grid_points>;

/// For each time of the grid, the logarithms of the two means and of its share of the cells.
struct Grid {
  PerLayer<GridValues> log_mean;
  GridValues log_weight{};

  explicit Grid(const Vector& at) {
    const auto value = [&](int which) { return std::exp(at[which]); };
    const Kinetics kinetics{1, value(coordinate::gamma) / value(coordinate::scaling)};
    const double high = value(coordinate::alpha) / value(coordinate::scaling);
    const double low = high / (1 + 1 / value(coordinate::baseline));
    const double relaxation = 1 + 1 / kinetics.gamma;
    const double rising_time = value(coordinate::switch_time) * relaxation;
    const double all_odds =
        1 + value(coordinate::rising_odds) + value(coordinate::high_odds) + value(coordinate::falling_odds);

    Index next = 0;
    const auto add = [&](Abundance state, double odds) {
      log_mean.spliced[next] = std::log(state.spliced);
      log_mean.unspliced[next] = std::log(state.unspliced) + at[coordinate::scaling];
      log_weight[next++] = std::log(odds / all_odds);
    };
    const Abundance resting = kinetics.steady_state(low);
    const Abundance at_switch = kinetics.advance(resting, high, rising_time);
    add(resting, 1);
    add(at_switch, value(coordinate::high_odds));
    // Cells are spread evenly in time, but the points crowd towards each branch's start, where it moves fastest.
    for (Index point = 0; point < branch_points; ++point) {
      const double root = (point + 0.5) / branch_points;
      const double share = 2 * root / branch_points;
      add(kinetics.advance(resting, high, root * root * rising_time), share * value(coordinate::rising_odds));
      add(kinetics.advance(at_switch, low, root * root * falling_time * relaxation),
          share * value(coordinate::falling_odds));
    }
  }
};

double dot(const GridValues& a, const GridValues& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

}  // namespace

/// One layer's chance of each kind of cell at each time, and then the posterior weight that fell on it.
class CountLikelihood::LayerTable {
 public:
  VELOSPLIT_KERNEL LayerTable(const Kinds& kinds, const GridValues& log_mean, double log_size)
      : chance(kinds.count.size()),
        log_scale(kinds.count.size()),
        posterior(kinds.count.size()),
        kinds_(kinds),
        size_(std::exp(log_size)) {
    for (const double exposure : kinds.exposures) {
      Terms& terms = terms_.emplace_back();
      for (Index point = 0; point < grid_points; ++point) {
        const double log_odds = log_mean[point] + exposure - log_size;
        terms.log_failure[point] = -std::log1p(std::exp(log_odds));
        terms.log_success[point] = log_odds + terms.log_failure[point];
        terms.success[point] = std::exp(terms.log_success[point]);
      }
    }
    for (std::size_t kind = 0; kind < chance.size(); ++kind) {
      const double count = kinds.count[kind];
      const Terms& terms = terms_[kinds.exposure[kind]];
      for (Index point = 0; point < grid_points; ++point)
        chance[kind][point] = count * terms.log_success[point] + size_ * terms.log_failure[point];
      const double highest = std::ranges::max(chance[kind]);
      // The floor keeps a cell that suits no time in both layers from having no chance at all.
      for (double& value : chance[kind]) value = std::exp(std::max(value - highest, -300.0));
      if (kind == 0 || count != kinds.count[kind - 1])
        constant_ = std::lgamma(count + size_) - std::lgamma(size_) - std::lgamma(count + 1);
      log_scale[kind] = highest + constant_;
    }
  }

  /// The derivatives by each log mean, and by the log size.
  [[nodiscard]] VELOSPLIT_KERNEL std::pair<GridValues, double> gradient() const {
    GridValues by_mean{};
    double by_size = 0;
    double of_constant = 0;
    for (std::size_t kind = 0; kind < chance.size(); ++kind) {
      const double count = kinds_.count[kind];
      const Terms& terms = terms_[kinds_.exposure[kind]];
      if (kind == 0 || count != kinds_.count[kind - 1]) of_constant = size_ * (digamma(count + size_) - digamma(size_));
      for (Index point = 0; point < grid_points; ++point) {
        const double score = count - (count + size_) * terms.success[point];
        by_mean[point] += posterior[kind][point] * score;
        by_size += posterior[kind][point] * (of_constant + size_ * terms.log_failure[point] - score);
      }
    }
    return {by_mean, by_size};
  }

  std::vector<GridValues> chance;  ///< Over the kind's highest.
  Vector log_scale;
  std::vector<GridValues> posterior;

 private:
  struct Terms {
    GridValues log_failure;
    GridValues log_success;
    GridValues success;
  };

  static double digamma(double x) {
    double sum = 0;
    while (x < 10) sum -= 1 / x++;
    const double square = 1 / (x * x);
    return sum + std::log(x) - 0.5 / x - square * (1.0 / 12 - square * (1.0 / 120 - square / 252));
  }

  const Kinds& kinds_;
  double size_;
  double constant_ = 0;
  std::vector<Terms> terms_;
};

CountLikelihood::Kinds CountLikelihood::kinds_of(const std::vector<float>& counts, const std::vector<float>& exposure) {
  constexpr double steps_per_unit = 16;
  const auto key = [&](std::size_t cell) {
    return std::pair{counts[cell], std::round(steps_per_unit * std::log(exposure[cell])) / steps_per_unit};
  };
  std::map<std::pair<float, double>, Index> numbers;
  for (std::size_t cell = 0; cell < counts.size(); ++cell) numbers[key(cell)] = 0;
  Kinds kinds;
  for (auto& [kind, number] : numbers) {
    number = static_cast<Index>(kinds.count.size());
    auto known = std::ranges::find(kinds.exposures, kind.second);
    if (known == kinds.exposures.end()) known = kinds.exposures.insert(known, kind.second);
    kinds.count.push_back(kind.first);
    kinds.exposure.push_back(static_cast<Index>(known - kinds.exposures.begin()));
  }
  for (std::size_t cell = 0; cell < counts.size(); ++cell) kinds.of_cell.push_back(numbers[key(cell)]);
  return kinds;
}

CountLikelihood::CountLikelihood(const PerLayer<std::vector<float>>& counts,
                                 const PerLayer<std::vector<float>>& exposure)
    : kinds_{kinds_of(counts.spliced, exposure.spliced), kinds_of(counts.unspliced, exposure.unspliced)} {}

VELOSPLIT_KERNEL Slope CountLikelihood::evaluate(const Vector& at, Vector* by_cell) const {
  const Grid grid(at);
  LayerTable spliced(kinds_.spliced, grid.log_mean.spliced, at[coordinate::spliced_size]);
  LayerTable unspliced(kinds_.unspliced, grid.log_mean.unspliced, at[coordinate::unspliced_size]);
  GridValues weight{};
  std::ranges::transform(grid.log_weight, weight.begin(), [](double value) { return std::exp(value); });

  Slope result{0, Vector(coordinate::count)};
  for (std::size_t cell = 0; cell < kinds_.spliced.of_cell.size(); ++cell) {
    const Index s = kinds_.spliced.of_cell[cell];
    const Index u = kinds_.unspliced.of_cell[cell];
    GridValues joint{};
    for (Index point = 0; point < grid_points; ++point)
      joint[point] = weight[point] * spliced.chance[s][point] * unspliced.chance[u][point];
    const double sum = std::reduce(joint.begin(), joint.end());
    for (Index point = 0; point < grid_points; ++point) {
      spliced.posterior[s][point] += joint[point] * (1 / sum);
      unspliced.posterior[u][point] += joint[point] * (1 / sum);
    }
    const double term = std::log(sum) + spliced.log_scale[s] + unspliced.log_scale[u];
    result.value += term;
    if (by_cell != nullptr) by_cell->push_back(term);
  }

  GridValues by_weight{};
  for (const GridValues& row : unspliced.posterior)
    std::ranges::transform(by_weight, row, by_weight.begin(), std::plus());
  const auto [by_spliced, by_spliced_size] = spliced.gradient();
  const auto [by_unspliced, by_unspliced_size] = unspliced.gradient();
  // The grid is cheap, so the chain rule through it is taken by differences.
  constexpr double step = 1e-4;
  for (std::size_t which = 0; which < at.size(); ++which) {
    for (const double side : {-1, 1}) {
      Vector beside = at;
      beside[which] += side * step;
      const Grid other(beside);
      result.gradient[which] += side / (2 * step) *
                                (dot(by_spliced, other.log_mean.spliced) + dot(by_unspliced, other.log_mean.unspliced) +
                                 dot(by_weight, other.log_weight));
    }
  }
  result.gradient[coordinate::spliced_size] = by_spliced_size;
  result.gradient[coordinate::unspliced_size] = by_unspliced_size;
  return result;
}

}  // namespace velosplit
