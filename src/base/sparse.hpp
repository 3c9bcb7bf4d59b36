#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace velosplit {

using Index = std::uint32_t;

/// A compressed sparse matrix, as lists of (index, value). What a list stands for is up to its owner.
template <typename Value>
struct Sparse {
  Index width = 0;              ///< Every index is below this.
  std::vector<Index> start{0};  ///< List i is the entries from start[i] up to start[i + 1].
  std::vector<Index> index;
  std::vector<Value> value;

  [[nodiscard]] Index lists() const { return static_cast<Index>(start.size() - 1); }

  [[gnu::always_inline]] void push(Index at, Value entry) {
    index.push_back(at);
    value.push_back(entry);
  }

  void end_list() { start.push_back(static_cast<Index>(index.size())); }

  /// Calls visit(index, value) on each entry of one list.
  template <typename Visit>
  void each(Index list, Visit visit) const {
    const Index* indices = index.data();
    const Value* values = value.data();
    for (Index at = start[list], end = start[list + 1]; at < end; ++at) visit(indices[at], values[at]);
  }
};

/// The lists of the result come out sorted by index.
template <typename Value>
Sparse<Value> transpose(const Sparse<Value>& matrix) {
  Sparse<Value> result{matrix.lists(), std::vector<Index>(matrix.width + 1), std::vector<Index>(matrix.index.size()),
                       std::vector<Value>(matrix.index.size())};
  for (const Index at : matrix.index) ++result.start[at + 1];
  std::partial_sum(result.start.begin(), result.start.end(), result.start.begin());
  std::vector<Index> next = result.start;
  for (Index list = 0; list < matrix.lists(); ++list) {
    matrix.each(list, [&](Index at, Value value) {
      const Index slot = next[at]++;
      result.index[slot] = list;
      result.value[slot] = value;
    });
  }
  return result;
}

/// first, first + 1, ..., end - 1.
inline std::vector<Index> sequence(Index first, Index end) {
  std::vector<Index> result(end - first);
  std::iota(result.begin(), result.end(), first);
  return result;
}

}  // namespace velosplit
