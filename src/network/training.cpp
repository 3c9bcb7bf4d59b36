#include "network/training.hpp"

#include <cmath>
#include <utility>

#include "base/input_error.hpp"
#include "base/simd.hpp"

namespace velosplit {
namespace {

/// Fewer cells would wreck batch normalisation, so they join the batch before.
constexpr Index fewest_in_batch = 3;

}  // namespace

void LossCurve::add(double loss) {
  if (!std::isfinite(loss)) throw InputError("Training diverged on this data. Try another seed, or another method.");
  sum_ += loss;
  ++summed_;
  ++done_;
  const std::size_t due = std::size_t{done_} * points / steps_;
  if (due == values_.size()) return;
  values_.resize(due, static_cast<float>(std::exchange(sum_, 0) / std::exchange(summed_, 0)));
  if (*watch_) (*watch_)(values_);
}

Minibatches::Minibatches(std::vector<Index> cells, Index size, Random random)
    : cells_(std::move(cells)),
      size_(size),
      per_epoch_(divide_up(std::max(static_cast<Index>(cells_.size()), fewest_in_batch) - fewest_in_batch + 1, size)),
      random_(random) {}

std::span<const Index> Minibatches::next() {
  const Index number = dealt_++ % per_epoch_;
  if (number == 0) random_.shuffle(cells_);
  return std::span(cells_).subspan(number * size_, number + 1 == per_epoch_ ? std::dynamic_extent : size_);
}

HeldOut held_out(Index cells, double training_share, Random& random) {
  std::vector<Index> order = sequence(0, cells);
  random.shuffle(order);
  const auto edge = order.begin() + static_cast<std::ptrdiff_t>(std::ceil(training_share * cells));
  return {{order.begin(), edge}, {edge, order.end()}};
}

}  // namespace velosplit
