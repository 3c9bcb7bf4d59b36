#include "preprocess/tree_order.hpp"

#include <algorithm>
#include <bit>

#include "base/simd.hpp"

namespace velosplit {

std::vector<Index> tree_order(const Points& points) {
  const Index cells = points.cells();
  std::vector<Index> order = sequence(0, cells);
  for (Index span = std::bit_ceil(cells); span > lane_count; span /= 2) {
    for (Index first = 0; first + span / 2 < cells; first += span) {
      const auto begin = order.begin() + first;
      const auto end = order.begin() + std::min(cells, first + span);
      Index widest = 0;
      double widest_spread = 0;
      for (Index axis = 0; axis < std::min(points.dimensions, split_axes); ++axis) {
        double sum = 0;
        double squares = 0;
        for (auto cell = begin; cell != end; ++cell) {
          sum += points[*cell][axis];
          squares += static_cast<double>(points[*cell][axis]) * points[*cell][axis];
        }
        const double spread = squares - sum * sum / static_cast<double>(end - begin);
        if (spread > widest_spread) widest = axis;
        widest_spread = std::max(spread, widest_spread);
      }
      std::ranges::nth_element(begin, begin + span / 2, end, {}, [&](Index cell) { return points[cell][widest]; });
    }
  }
  return order;
}

}  // namespace velosplit
