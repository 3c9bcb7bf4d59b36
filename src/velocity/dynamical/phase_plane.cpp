#include "velocity/dynamical/phase_plane.hpp"

#include <array>
#include <bit>

#include "stats/summary.hpp"

namespace velosplit {
namespace {

Place place_of(const PhasePlane& plane, Index four, const Rates& rates) {
  return {plane.u.four(four) / static_cast<float>(rates.scaling), plane.s.four(four)};
}

VELOSPLIT_KERNEL BranchTimes explicit_times(const PhasePlane& plane, const Rates& rates) {
  const Curve curve(rates);
  BranchTimes times{CellValues(plane.cells()), CellValues(plane.cells())};
  Float4 latest{};
  for (Index four = 0; four < plane.u.fours(); ++four) {
    const Place place = place_of(plane, four, rates);
    times.on.four(four) = clamp(curve.on.time_of(place), 0, curve.switch_time);
    times.off.four(four) = curve.off.time_of(place);
    latest = max(latest, place.s > 0 ? times.off.four(four) : Float4{});
  }
  const float cap = std::max({latest[0], latest[1], latest[2], latest[3]});
  for (Index four = 0; four < plane.u.fours(); ++four) times.off.four(four) = clamp(times.off.four(four), 0, cap);
  return times;
}

/// The nearest of the evenly spaced times from step number `first` up to `end_time`.
VELOSPLIT_KERNEL CellValues nearest_times(const PhasePlane& plane, const Rates& rates, const Branch& branch,
                                          Index first, float end_time) {
  const Index steps = std::clamp<Index>(plane.cells() / 5, 200, 500);
  struct Point {
    Place place;
    Float4 time;
  };
  std::vector<Point> points;
  for (Index step = first; step < steps; ++step) {
    const Float4 time = end_time * static_cast<float>(step) / static_cast<float>(steps - 1) - Float4{};
    points.push_back({branch.at(time), time});
  }
  CellValues times(plane.cells());
  for (Index four = 0; four < times.fours(); ++four) {
    const Place cell = place_of(plane, four, rates);
    Float4 least = infinity - Float4{};
    Float4 best{};
    for (const auto& [place, time] : points) {
      const Float4 squared = (cell.x - place.x) * (cell.x - place.x) + (cell.s - place.s) * (cell.s - place.s);
      best = squared < least ? time : best;
      least = min(least, squared);
    }
    times.four(four) = best;
  }
  return times;
}

BranchTimes projected_times(const PhasePlane& plane, const Rates& rates) {
  const Curve curve(rates);
  float lowest = infinity;
  for (Index cell = 0; cell < plane.cells(); ++cell)
    lowest = plane.s[cell] > 0 ? std::min(lowest, plane.u[cell]) : lowest;
  const double left = std::clamp(lowest / rates.scaling / curve.at_switch.x[0], 1e-6, 1 - 1e-6);
  return {nearest_times(plane, rates, curve.on, 0, curve.switch_time),
          nearest_times(plane, rates, curve.off, 1, static_cast<float>(-std::log(left) / rates.beta))};
}

/// Floats that are not negative sort as their bits do.
VELOSPLIT_KERNEL void radix_sort(std::span<float> values) {
  const auto digit = [](float value, Index pass) { return (std::bit_cast<std::uint32_t>(value) >> (8 * pass)) & 255U; };
  std::array<std::array<Index, 257>, 4> next{};
  for (const float value : values) {
    for (Index pass = 0; pass < 4; ++pass) ++next[pass][digit(value, pass) + 1];
  }
  std::vector<float> room(values.size());
  std::span<float> other = room;
  for (Index pass = 0; pass < 4; ++pass, std::swap(values, other)) {
    std::partial_sum(next[pass].begin(), next[pass].end(), next[pass].begin());
    for (const float value : values) other[next[pass][digit(value, pass)]++] = value;
  }
}

/// `side` is 1 for the cells on this branch.
VELOSPLIT_KERNEL void narrow(CellValues& branch, const CellValues& side, float threshold, float width) {
  for (Index four = 0; four < branch.fours(); ++four)
    branch.four(four) -= branch.four(four) > threshold ? width * side.four(four) : Float4{};
}

/// Takes out stretches of a branch where there are no cells, which would otherwise dominate the time scale.
/// Returns whether there were any.
VELOSPLIT_KERNEL bool close_gaps(BranchTimes& times, const Quad& distances) {
  const auto cells = static_cast<Index>(distances.size());
  std::array sides{CellValues(cells), CellValues(cells)};
  // The falling cells' times fill it from the front and the rising ones' from the back, with no branch.
  std::vector<float> edges(cells);
  Index falling = 0;
  for (Index cell = 0; cell < cells; ++cell) {
    const auto rises = static_cast<Index>(distances[cell][1] < distances[cell][0]);
    sides[rises][cell] = 1;
    edges[falling] = times.off[cell];
    edges[cells - 1 - (cell - falling)] = rises != 0 ? times.on[cell] : times.off[cell];
    falling += 1 - rises;
  }
  const std::array sorted{std::span(edges).first(falling), std::span(edges).subspan(falling)};
  std::vector<float> gaps(cells);
  for (auto gap = gaps.begin(); const std::span<float> branch : sorted) {
    radix_sort(branch);
    gap = std::adjacent_difference(branch.begin(), branch.end(), gap);
  }
  const float widest = 3 * quantile(gaps, 0.995);
  bool closed = false;
  const float* gap = gaps.data();
  for (const Index side : {0, 1}) {
    // Narrowing from the earliest gap on, each later edge has already moved by the gaps before it.
    float moved = 0;
    for (const float edge : sorted[side]) {
      const float width = *gap++;
      if (width <= widest) continue;
      narrow(side == 1 ? times.on : times.off, sides[side], edge - moved - width / 2, width);
      moved += width;
      closed = true;
    }
  }
  return closed;
}

/// Sums, since only the order of a cell's four distances matters.
Quad smoothed_distances(const PhasePlane& plane, const Rates& rates, const BranchTimes& times) {
  return plane.smoothing->sums(state_distances(plane, rates, times));
}

}  // namespace

std::optional<PhasePlane> PhasePlane::of(std::span<const float> u, std::span<const float> s,
                                         const Smoothing& smoothing) {
  PhasePlane plane{CellValues(u), CellValues(s), &smoothing, sequence(0, static_cast<Index>(u.size()))};
  std::erase_if(plane.fit_cells, [&](Index cell) { return u[cell] <= 0 || s[cell] <= 0; });
  const float u_top = quantile(picked(u, plane.fit_cells), 0.99);
  const float s_top = quantile(picked(s, plane.fit_cells), 0.99);
  std::erase_if(plane.fit_cells, [&](Index cell) { return u[cell] > u_top || s[cell] > s_top; });
  plane.u_spread = deviation(picked(u, plane.fit_cells), 0);
  plane.s_spread = deviation(picked(s, plane.fit_cells), 0);
  if (plane.fit_cells.size() < 3 || plane.u_spread == 0 || plane.s_spread == 0) return std::nullopt;
  return plane;
}

VELOSPLIT_KERNEL Quad state_distances(const PhasePlane& plane, const Rates& rates, const BranchTimes& times) {
  const Curve curve(rates);
  const auto scaling = static_cast<float>(rates.scaling);
  const Place steady{static_cast<float>(rates.alpha / rates.beta) - Float4{},
                     static_cast<float>(rates.alpha / rates.gamma) - Float4{}};
  Quad result(4 * plane.u.fours());
  for (Index four = 0; four < plane.u.fours(); ++four) {
    const Float4 off = plane.distance(four, curve.off.at(times.off.four(four)), scaling);
    const Float4 on = plane.distance(four, curve.on.at(times.on.four(four)), scaling);
    const Float4 origin = plane.distance(four, Place(), scaling);
    const Float4 top = plane.distance(four, steady, scaling);
    for (int lane = 0; lane < 4; ++lane) result[4 * four + lane] = Float4{off[lane], on[lane], origin[lane], top[lane]};
  }
  result.resize(plane.cells());
  return result;
}

State nearest_state(Float4 distances) {
  const auto first = static_cast<int>(distances[1] < distances[0]);
  const int second = 2 + static_cast<int>(distances[3] < distances[2]);
  const auto rests = static_cast<int>(std::min(distances[2], distances[3]) < std::min(distances[0], distances[1]));
  return static_cast<State>(first + rests * (second - first));
}

Assignment assign_times(const PhasePlane& plane, const Rates& rates, bool project) {
  Assignment result{project && rates.beta < rates.gamma ? projected_times(plane, rates) : explicit_times(plane, rates),
                    CellValues(plane.cells()), std::vector<State>(plane.cells())};
  Quad distances = smoothed_distances(plane, rates, result.branch);
  if (close_gaps(result.branch, distances)) distances = smoothed_distances(plane, rates, result.branch);

  const auto switch_time = static_cast<float>(rates.switch_time);
  for (Index cell = 0; cell < plane.cells(); ++cell) {
    result.state[cell] = nearest_state(distances[cell]);
    const std::array by_state{switch_time + result.branch.off[cell], result.branch.on[cell], 0.0F, switch_time};
    result.time[cell] = by_state[static_cast<int>(result.state[cell])];
  }
  return result;
}

}  // namespace velosplit
