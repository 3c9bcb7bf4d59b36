#pragma once

#include <functional>
#include <span>
#include <vector>

#include "stats/random.hpp"

namespace velosplit {

/// Is given the loss curve whenever it gains a point.
using LossWatcher = std::function<void(const std::vector<float>&)>;

/// The mean loss in each hundredth of the planned steps. A training that stops early has fewer points.
class LossCurve {
 public:
  static constexpr Index points = 100;

  LossCurve(Index steps, const LossWatcher& watch) : steps_(steps), watch_(&watch) {}

  /// Throws InputError if training has diverged.
  void add(double loss);
  [[nodiscard]] const std::vector<float>& values() const { return values_; }

 private:
  Index steps_;
  const LossWatcher* watch_;
  Index done_ = 0;
  Index summed_ = 0;
  double sum_ = 0;
  std::vector<float> values_;
};

/// Deals some cells out in batches, and shuffles them again for each epoch.
class Minibatches {
 public:
  Minibatches(std::vector<Index> cells, Index size, Random random);

  [[nodiscard]] Index per_epoch() const { return per_epoch_; }
  std::span<const Index> next();

 private:
  std::vector<Index> cells_;
  Index size_;
  Index per_epoch_;
  Index dealt_ = 0;
  Random random_;
};

/// A random share of the cells to train on, and the rest.
struct HeldOut {
  std::vector<Index> training;
  std::vector<Index> validation;
};

HeldOut held_out(Index cells, double training_share, Random& random);

}  // namespace velosplit
