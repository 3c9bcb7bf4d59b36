#pragma once

#include <optional>

#include "velocity/dynamical/curve.hpp"
#include "velocity/dynamical/smoothing.hpp"

namespace velosplit {

/// One gene's smoothed values, and how far each cell is from a place.
struct PhasePlane {
  CellValues u;
  CellValues s;
  const Smoothing* smoothing = nullptr;
  /// The cells that the loss is over: positive in both layers, and in the top 1% of neither.
  std::vector<Index> fit_cells;
  float u_spread = 0;
  float s_spread = 0;

  /// None if fewer than three cells can be fitted, or they do not vary.
  static std::optional<PhasePlane> of(std::span<const float> u, std::span<const float> s, const Smoothing& smoothing);

  [[nodiscard]] Index cells() const { return u.size(); }

  /// Squared, in units of each layer's spread, for the four cells of one element.
  [[nodiscard]] Float4 distance(Index four, Place place, float scaling) const {
    const Float4 across = (u.four(four) - scaling * place.x) / u_spread;
    const Float4 along = (s.four(four) - place.s) / s_spread;
    return across * across + along * along;
  }
};

/// The order is that of the lanes of a cell's distances, and breaks ties.
enum class State : std::uint8_t { off, on, origin, steady };

/// Each cell's best time on either branch.
struct BranchTimes {
  CellValues on;
  CellValues off;
};

/// For each cell, its distance from each state.
Quad state_distances(const PhasePlane& plane, const Rates& rates, const BranchTimes& times);
State nearest_state(Float4 distances);

struct Assignment {
  BranchTimes branch;
  CellValues time;
  std::vector<State> state;
};

/// With `project`, cells go to the nearest point of each branch, where that differs much from the explicit inverse.
Assignment assign_times(const PhasePlane& plane, const Rates& rates, bool project);

}  // namespace velosplit
