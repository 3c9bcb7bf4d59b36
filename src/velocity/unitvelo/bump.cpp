#include "velocity/unitvelo/bump.hpp"

namespace velosplit::unitvelo {
namespace {

/// A squared distance, and whose it is.
using Nearest = std::pair<float, Index>;

/// The least of some values that come four at a time, and the first place that has it.
class Least {
 public:
  void add(Float4 values, Index four) {
    where_ = values < least_ ? static_cast<int>(four) + Int4{} : where_;
    least_ = min(least_, values);
  }

  [[nodiscard]] Nearest found() const {
    Nearest best{infinity, 0};
    for (int lane = 0; lane < 4; ++lane) best = std::min(best, Nearest{+least_[lane], 4 * where_[lane] + lane});
    return best;
  }

 private:
  Float4 least_ = infinity - Float4{};
  Int4 where_{};
};

/// One gene's curve in runs of grid points, each with a box, so that a search opens only the runs in reach.
class BoxedCurve {
 public:
  BoxedCurve(const Bump& bump, Index lane) {
    const auto only = [lane](Float4 values) { return values[lane] - Float4{}; };
    Bump gene = bump;
    for (Float4* part :
         {&gene.height, &gene.narrowness, &gene.peak_time, &gene.level, &gene.gamma, &gene.by_beta, &gene.u_level})
      *part = only(*part);
    for (Index four = 0; four < fours; ++four) {
      const Bump::At point = gene.at((static_cast<float>(4 * four) + Float4{0, 1, 2, 3}) / (grid_times - 1));
      s_[four] = point.s;
      u_[four] = point.u;
    }
    for (Index run = 0; run < 4 * boxes_.size(); ++run) {
      const auto [s_low, s_high] = std::ranges::minmax(points(s_, std::min(run, runs - 1)));
      const auto [u_low, u_high] = std::ranges::minmax(points(u_, std::min(run, runs - 1)));
      Boxes& four = boxes_[run / 4];
      four.s_low[run % 4] = s_low;
      four.s_high[run % 4] = s_high;
      four.u_low[run % 4] = u_low;
      four.u_high[run % 4] = u_high;
    }
  }

  [[nodiscard]] VELOSPLIT_KERNEL Index nearest(float s, float u) const {
    std::array<Float4, box_fours> gaps{};
    Least closest;
    for (Index at = 0; at < box_fours; ++at) {
      const Boxes& four = boxes_[at];
      const Float4 s_gap = max(max(four.s_low - s, s - four.s_high), Float4{});
      const Float4 u_gap = max(max(four.u_low - u, u - four.u_high), Float4{});
      closest.add(gaps[at] = s_gap * s_gap + u_gap * u_gap, at);
    }
    const Index first = closest.found().second;
    Nearest best = nearest_in(first, s, u);
    for (Index at = 0; at < box_fours; ++at) {
      if (!any(gaps[at] <= best.first)) continue;
      for (Index run = 4 * at; run < std::min(runs, 4 * at + 4); ++run) {
        if (run != first && gaps[at][run % 4] <= best.first) best = std::min(best, nearest_in(run, s, u));
      }
    }
    return best.second;
  }

 private:
  static constexpr Index fours = grid_times / 4;
  static constexpr Index run_fours = 10;
  static constexpr Index runs = fours / run_fours;
  static constexpr Index box_fours = divide_up(runs, 4);
  using Coordinates = std::array<Float4, fours>;
  struct Boxes {
    Float4 s_low, s_high, u_low, u_high;
  };

  static std::span<const float> points(const Coordinates& all, Index run) {
    return {reinterpret_cast<const float*>(&all[run * run_fours]), 4 * run_fours};
  }

  [[nodiscard]] Nearest nearest_in(Index run, float s, float u) const {
    Least least;
    for (Index four = run * run_fours; four < (run + 1) * run_fours; ++four)
      least.add((s_[four] - s) * (s_[four] - s) + (u_[four] - u) * (u_[four] - u), four);
    return least.found();
  }

  Coordinates s_{};
  Coordinates u_{};
  std::array<Boxes, box_fours> boxes_{};
};

}  // namespace

VELOSPLIT_KERNEL Errors errors_of(const Values& values, std::span<const Observation> observations, float spliced_weight,
                                  float unspliced_weight) {
  const Bump model(values);
  Errors errors{};
  Values& sums = errors.gradient;
  for (const Observation& seen : observations) {
    const Bump::At fitted = model.at(seen.time);
    const Float4 s_gap = seen.cells * (fitted.s - seen.s);
    const Float4 u_gap = seen.cells * (fitted.u - seen.u);
    errors.spliced += s_gap * (fitted.s - seen.s);
    errors.unspliced += u_gap * (fitted.u - seen.u);
    const Float4 by_u = unspliced_weight * u_gap;
    const Float4 by_velocity = by_u * model.by_beta;
    const Float4 by_s = spliced_weight * s_gap + by_velocity * model.gamma;
    const Float4 by_log_bump = by_s * fitted.bump + by_velocity * fitted.velocity;
    sums[log_height] += by_log_bump;
    sums[log_narrowness] += by_velocity * fitted.velocity - model.narrowness * fitted.lag * fitted.lag * by_log_bump;
    sums[peak] += fitted.lag * by_log_bump + by_velocity * fitted.bump;
    sums[offset] += by_s;
    sums[log_gamma] += by_velocity * fitted.s;
    sums[log_beta] -= by_u * (fitted.u - model.u_level);
    sums[intercept] += by_u;
  }
  sums[peak] *= 2 * model.narrowness;
  sums[log_gamma] *= model.gamma;
  for (Float4& sum : sums) sum *= 2;
  return errors;
}

std::vector<Observation> binned(std::span<const Observation> cells, Index bins, Float4& hidden) {
  Float4 earliest = infinity - Float4{};
  Float4 latest = -earliest;
  for (const Observation& cell : cells) {
    earliest = min(earliest, cell.time);
    latest = max(latest, cell.time);
  }
  const Float4 per_time = static_cast<float>(bins) / max(latest - earliest, 1e-6F - Float4{});
  std::vector<Observation> result(bins);
  for (const Observation& cell : cells) {
    const Float4 place = min((cell.time - earliest) * per_time, static_cast<float>(bins - 1) - Float4{});
    for (int lane = 0; lane < 4; ++lane) {
      Observation& bin = result[static_cast<Index>(place[lane])];
      const float count = bin.cells[lane] += 1;
      const float s_gap = cell.s[lane] - bin.s[lane];
      const float u_gap = cell.u[lane] - bin.u[lane];
      hidden[lane] += (s_gap * s_gap + u_gap * u_gap) * (count - 1) / count;
      bin.time[lane] += (cell.time[lane] - bin.time[lane]) / count;
      bin.s[lane] += s_gap / count;
      bin.u[lane] += u_gap / count;
    }
  }
  return result;
}

std::vector<Index> nearest_times(const Bump& bump, Index lane, std::span<const Observation> cells) {
  const BoxedCurve curve(bump, lane);
  std::vector<Index> nearest;
  nearest.reserve(cells.size());
  for (const Observation& cell : cells) nearest.push_back(curve.nearest(cell.s[lane], cell.u[lane]));
  return nearest;
}

}  // namespace velosplit::unitvelo
