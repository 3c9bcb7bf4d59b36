#include "velocity/unitvelo/bump.hpp"

namespace velosplit::unitvelo {
namespace {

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
    for (Index run = 0; run < runs; ++run) {
      const auto [s_low, s_high] = std::ranges::minmax(points(s_, run));
      const auto [u_low, u_high] = std::ranges::minmax(points(u_, run));
      boxes_[run] = Float4{s_low, u_low, -s_high, -u_high};
    }
  }

  /// `run` is where to look first, and becomes the run of the result.
  VELOSPLIT_KERNEL Index nearest(float s, float u, Index& run) const {
    Nearest best = nearest_in(run, s, u);
    const Index first = run;
    for (Index other = 0; other < runs; ++other) {
      const Float4 gap = max(boxes_[other] - Float4{s, u, -s, -u}, Float4{});
      if (other == first || total(gap * gap) > best.first) continue;
      best = std::min(best, nearest_in(other, s, u));
    }
    run = best.second / (4 * run_fours);
    return best.second;
  }

 private:
  static constexpr Index fours = grid_times / 4;
  static constexpr Index run_fours = 25;
  static constexpr Index runs = fours / run_fours;
  using Nearest = std::pair<float, Index>;
  using Coordinates = std::array<Float4, fours>;

  static std::span<const float> points(const Coordinates& all, Index run) {
    return {reinterpret_cast<const float*>(&all[run * run_fours]), 4 * run_fours};
  }

  [[nodiscard]] Nearest nearest_in(Index run, float s, float u) const {
    Float4 least = infinity - Float4{};
    Int4 where{};
    for (Index four = run * run_fours; four < (run + 1) * run_fours; ++four) {
      const Float4 squared = (s_[four] - s) * (s_[four] - s) + (u_[four] - u) * (u_[four] - u);
      where = squared < least ? static_cast<int>(four) + Int4{} : where;
      least = min(least, squared);
    }
    Nearest best{infinity, 0};
    for (int lane = 0; lane < 4; ++lane) best = std::min(best, Nearest{+least[lane], 4 * where[lane] + lane});
    return best;
  }

  Coordinates s_{};
  Coordinates u_{};
  std::array<Float4, runs> boxes_{};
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
  Index run = 0;
  for (const Observation& cell : cells) nearest.push_back(curve.nearest(cell.s[lane], cell.u[lane], run));
  return nearest;
}

}  // namespace velosplit::unitvelo
