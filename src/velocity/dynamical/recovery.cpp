#include "velocity/dynamical/recovery.hpp"

#include <memory>

#include "velocity/dynamical/first_guess.hpp"

namespace velosplit {
namespace {

using Parameter = double Rates::*;

struct Vertex {
  Rates rates;
  double value = 0;
};

/// One Nelder-Mead step from a simplex of 5% steps. Returns the best vertex.
template <typename Objective>
Rates simplex_step(const Rates& start, const std::vector<Parameter>& free, double tolerance, Objective objective) {
  std::vector<Vertex> simplex{{start, objective(start)}};
  for (const Parameter parameter : free) {
    Rates moved = start;
    moved.*parameter *= 1.05;
    simplex.push_back({moved, objective(moved)});
  }
  std::ranges::stable_sort(simplex, {}, &Vertex::value);
  const Vertex best = simplex.front();
  const Vertex worst = simplex.back();
  const bool tiny =
      std::ranges::all_of(free, [&](Parameter parameter) { return 0.05 * std::abs(start.*parameter) <= tolerance; });
  if (tiny && worst.value - best.value <= tolerance) return best.rates;

  const auto evaluated = [&](auto coordinate) {
    Rates rates = start;
    for (const Parameter parameter : free) rates.*parameter = coordinate(parameter);
    return simplex.emplace_back(Vertex{rates, objective(rates)});
  };
  const auto beyond_centre = [&](double reach) {
    return evaluated([&](Parameter parameter) {
      double centre = 0;
      for (std::size_t at = 0; at < free.size(); ++at)
        centre += simplex[at].rates.*parameter / static_cast<double>(free.size());
      return centre + reach * (centre - worst.rates.*parameter);
    });
  };
  const Vertex reflected = beyond_centre(1);
  if (reflected.value < best.value) {
    beyond_centre(2);
  } else if (reflected.value >= simplex[free.size() - 1].value) {
    const bool outside = reflected.value < worst.value;
    const double contracted = beyond_centre(outside ? 0.5 : -0.5).value;
    const bool shrink = outside ? contracted > reflected.value : contracted >= worst.value;
    for (std::size_t at = 1; shrink && at <= free.size(); ++at) {
      evaluated([&](Parameter parameter) { return (best.rates.*parameter + simplex[at].rates.*parameter) / 2; });
    }
  }
  return std::ranges::min(simplex, {}, &Vertex::value).rates;
}

class Schedule {
 public:
  explicit Schedule(const PhasePlane& plane) : plane_(plane), best_(evaluate(first_guess(plane))) {}

  Recovery run() {
    for (const double reach : {0.5, 0.1}) {
      const double scaling = best_.rates.scaling;
      for (const double step : {-1.0, -1.0 / 3, 1.0 / 3, 1.0}) {
        Rates rates = best_.rates;
        rates.scaling = scaling * (1 + reach * step);
        rates.beta = best_.rates.beta / best_.rates.scaling * rates.scaling;
        offer(rates);
      }
    }
    anchor_ = best_.rates.gamma / best_.rates.beta;
    const double alpha = best_.rates.alpha;
    for (const double factor : {0.9, 0.95, 1.0, 1.05, 1.1}) {
      Rates rates = best_.rates;
      rates.alpha = factor * alpha;
      offer(rates);
    }
    const std::vector<Parameter> all{&Rates::switch_time, &Rates::alpha, &Rates::beta, &Rates::gamma};
    search({&Rates::switch_time, &Rates::alpha}, 1e-4);
    search({&Rates::switch_time, &Rates::beta, &Rates::scaling}, 1e-4);
    search({&Rates::alpha, &Rates::gamma}, 1e-2);
    search({&Rates::switch_time}, 1e-4);
    search(all, 1e-2);

    const double before = best_.loss;
    project_ = true;
    assigned_.clear();
    offer(best_.rates, false);
    offer(simplex_step(best_.rates, all, 1e-2,
                       [&](const Rates& rates) { return per_cell(loss(rates, best_.times->time)); }));
    offer(best_.rates);
    return {best_.rates, best_.times->time, errors(best_.rates, best_.times->time),
            static_cast<float>(1 - best_.loss / before)};
  }

 private:
  struct Trial {
    Rates rates;
    std::shared_ptr<const Assignment> times;
    double loss = 0;
  };

  /// Distance from the curve, plus a pull of gamma / beta towards its early value.
  [[nodiscard]] VELOSPLIT_KERNEL CellValues errors(const Rates& rates, const CellValues& time) const {
    const Curve curve(rates);
    const auto pull = static_cast<float>(anchor_ ? (rates.gamma / rates.beta - *anchor_) / plane_.s_spread : 0);
    CellValues result(plane_.cells());
    for (Index four = 0; four < result.fours(); ++four) {
      const Float4 pulled = pull * plane_.s.four(four);
      result.four(four) =
          plane_.distance(four, curve.at(time.four(four)), static_cast<float>(rates.scaling)) + pulled * pulled;
    }
    return result;
  }

  [[nodiscard]] double loss(const Rates& rates, const CellValues& time) const {
    const CellValues error = errors(rates, time);
    double sum = 0;
    for (const Index cell : plane_.fit_cells) sum += error[cell];
    return std::isnan(sum) ? HUGE_VAL : sum;
  }

  [[nodiscard]] double per_cell(double loss) const { return loss / static_cast<double>(plane_.fit_cells.size()); }

  /// The schedule returns to the same rates often, and assigning times is nearly all of its cost.
  Trial evaluate(const Rates& rates) {
    auto known = std::ranges::find(assigned_, rates, &Trial::rates);
    if (known == assigned_.end()) {
      known = assigned_.insert(known, {rates, std::make_shared<Assignment>(assign_times(plane_, rates, project_))});
    }
    return {rates, known->times, loss(rates, known->times->time)};
  }

  void search(const std::vector<Parameter>& free, double tolerance) {
    offer(
        simplex_step(best_.rates, free, tolerance, [&](const Rates& rates) { return per_cell(evaluate(rates).loss); }));
  }

  void offer(const Rates& rates, bool repair = true) {
    const Trial earlier = best_;
    Trial trial = evaluate(rates);
    if (trial.loss < earlier.loss) {
      best_ = trial;
    } else if (repair) {
      trial = evaluate(earlier.rates);
    }
    if (repair) repair_switch(trial, earlier);
  }

  /// Brings the switch forward to just after the last cell that was being induced.
  void repair_switch(const Trial& trial, const Trial& earlier) {
    const CellValues& time = trial.times->time;
    const auto switch_time = static_cast<float>(trial.rates.switch_time);
    float last_on = 0;
    for (Index cell = 0; cell < plane_.cells(); ++cell) {
      const State state = earlier.times->state[cell];
      if (state == State::on || state == State::origin) last_on = std::max(last_on, time[cell]);
    }
    if (last_on <= 0 || last_on >= switch_time) return;
    const double waiting = static_cast<double>(std::ranges::count(time.cells(), switch_time)) / plane_.cells();
    Rates rates = trial.rates;
    rates.switch_time = last_on + std::ranges::max(time.cells()) * waiting;
    const Trial repaired = evaluate(rates);
    const bool as_high = Curve(rates).at_switch.x[0] > 0.99 * Curve(trial.rates).at_switch.x[0];
    if (as_high || 0.99 * repaired.loss <= std::min(trial.loss, earlier.loss)) best_ = repaired;
  }

  const PhasePlane& plane_;
  std::optional<double> anchor_;
  bool project_ = false;
  std::vector<Trial> assigned_;
  Trial best_;
};

}  // namespace

Recovery recover_dynamics(const PhasePlane& plane) { return Schedule(plane).run(); }

}  // namespace velosplit
