#include "pseudotime/principal_curve.hpp"

#include <utility>

#include "pseudotime/polyline.hpp"
#include "stats/spline.hpp"

namespace velosplit {
namespace {

// The smoother's freedom and the stopping rule are princurve's defaults.
constexpr double freedom = 5;
constexpr int most_smoothings = 10;
constexpr double least_gain = 1e-3;

constexpr Index segments = 64;
/// As a share of the curve's span.
constexpr float reach = 0.01F;

}  // namespace

std::vector<float> principal_curve(const Points& points, std::vector<float> places) {
  double squares = 0;
  for (int round = 0; round < most_smoothings; ++round) {
    const auto [first, last] = std::ranges::minmax(places);
    if (first == last) break;
    const Points vertices{points.dimensions, smoothing_spline(places, points.coordinates, freedom, segments + 1)};
    const Polyline curve(vertices, reach * (last - first), reach * (last - first));
    const double before = std::exchange(squares, 0);
    for (Index cell = 0; cell < points.cells(); ++cell) {
      const Projection projection = curve.project(points[cell]);
      places[cell] = projection.along;
      squares += projection.squared_distance;
    }
    if (std::abs(before - squares) <= least_gain * before) break;
  }
  const float start = std::ranges::min(places);
  for (float& place : places) place -= start;
  return places;
}

}  // namespace velosplit
