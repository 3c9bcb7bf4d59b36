#include "preprocess/smoother.hpp"

#include "stats/summary.hpp"

namespace velosplit {

Smoother::Smoother(const Graph& neighbourhoods)
    : order_(patchwise_order(neighbourhoods)), start_{0}, by_total_(neighbourhoods.lists()) {
  const std::vector<Index> position = positions_in(order_);
  members_.reserve(neighbourhoods.index.size());
  for (const Index cell : order_) {
    const Index size = neighbourhoods.start[cell + 1] - neighbourhoods.start[cell];
    const auto first = neighbourhoods.index.begin() + neighbourhoods.start[cell];
    std::transform(first, first + size, std::back_inserter(members_), [&](Index other) { return position[other]; });
    start_.push_back(start_.back() + size);
    by_total_[cell] = size > 0 ? 1 / static_cast<float>(size) : 0;
  }
}

VELOSPLIT_KERNEL Smoother Smoother::resampled(std::span<const float> draws) const {
  Smoother result;
  result.order_ = order_;
  result.start_.resize(start_.size());
  result.members_.resize(members_.size());
  result.draws_ = picked(draws, order_);
  result.by_total_.resize(cells());
  const std::vector<Index> counts(result.draws_.begin(), result.draws_.end());
  const Index* times = counts.data();
  const Index* next = members_.data();
  Index* kept = result.members_.data();
  for (Index list = 0; list < cells(); ++list) {
    Index sum = 0;
    for (const Index* end = members_.data() + start_[list + 1]; next != end; ++next) {
      const Index drawn = times[*kept = *next];
      sum += drawn;
      kept += static_cast<Index>(drawn > 0);
    }
    result.start_[list + 1] = static_cast<Index>(kept - result.members_.data());
    result.by_total_[order_[list]] = sum > 0 ? 1 / static_cast<float>(sum) : 0;
  }
  return result;
}

VELOSPLIT_KERNEL Panel Smoother::operator()(const Panel& values, bool drawn_only) const {
  Panel weighted;
  weighted.reserve(cells());
  for (Index at = 0; at < cells(); ++at) weighted.push_back(values[order_[at]] * (draws_.empty() ? 1 : draws_[at]));
  return means(weighted, drawn_only && !draws_.empty());
}

// Sums without weights take half the arithmetic, and pairs halve the chain of additions that wait on each other.
VELOSPLIT_KERNEL Panel Smoother::means(const Panel& weighted, bool drawn_only) const {
  Panel result(cells());
  const Lanes* rows = weighted.data();
  for (Index list = 0; list < cells(); ++list) {
    const Index cell = order_[list];
    if (drawn_only && draws_[list] == 0) continue;
    const Index* next = members_.data() + start_[list];
    Index left = start_[list + 1] - start_[list];
    Lanes sum{};
    for (; left >= 2; left -= 2, next += 2) sum += rows[next[0]] + rows[next[1]];
    if (left > 0) sum += rows[*next];
    result[cell] = sum * by_total_[cell];
  }
  return result;
}

Graph Smoother::weights() const {
  const std::vector<Index> list_of = positions_in(order_);
  Graph graph{.width = cells()};
  for (Index cell = 0; cell < cells(); ++cell) {
    for (Index at = start_[list_of[cell]]; at < start_[list_of[cell] + 1]; ++at) {
      const Index times = draws_.empty() ? 1 : static_cast<Index>(draws_[members_[at]]);
      for (Index copy = 0; copy < times; ++copy) graph.push(order_[members_[at]], by_total_[cell]);
    }
    graph.end_list();
  }
  return graph;
}

}  // namespace velosplit
