#pragma once

#include "direction/excess.hpp"
#include "stats/matrix.hpp"
#include "velocity/cell_vectors.hpp"

namespace velosplit {

/// What every test of direction is made of: for a step between two neighbours, each gene's change in expression and
/// its excess velocity. Both are signed square roots, so that no gene's scale drowns the others, and have length 1.
class Steps {
 public:
  Steps(const Excess& excess, Index cells);

  [[nodiscard]] Index genes() const { return ms_.genes(); }

  /// The change in Ms, less its part along the change in the excess. Smoothing gives the two the same noise, which
  /// would otherwise read as a flow towards where that noise is least.
  void change(Index from, Index to, std::span<Float4> into) const;
  /// Midway between the two cells, so that a step and its reverse get the same. Each gene's mean over all cells is
  /// taken away, since an error in its slope gives one too.
  void excess(Index from, Index to, std::span<Float4> into) const;

 private:
  CellVectors ms_;
  CellVectors excess_;
};

/// The same for the arrows that a method draws, with nothing taken away.
class OwnSteps {
 public:
  OwnSteps(const Excess& excess, Index cells);

  [[nodiscard]] Index genes() const { return ms_.genes(); }

  /// Adds each gene's part of the cosine between the change and the velocity midway.
  void add_votes(Index from, Index to, std::span<Float4> votes);

 private:
  CellVectors ms_;
  CellVectors velocity_;
  std::vector<Float4> change_;
  std::vector<Float4> moving_;
};

void add_products(std::span<Float4> sums, std::span<const Float4> a, std::span<const Float4> b);

/// A row for each gene, and a column for each flip: a random sign for every gene, which keeps the velocities' sizes
/// and smoothness and leaves no direction. The first column keeps every sign. `flips` is a multiple of 64.
Matrix sign_flips(const std::vector<Index>& genes, Index flips, std::uint32_t seed, Index batch = 0);

}  // namespace velosplit
