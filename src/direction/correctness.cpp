#include "direction/correctness.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "stats/summary.hpp"

namespace velosplit {

std::vector<float> direction_correctness(const Points& arrows, const Points& map, const Neighbours& neighbours,
                                         const std::vector<Index>& point, Index points) {
  std::vector<std::vector<float>> of_cells(points - 1);
  for (Index cell = 0; cell < neighbours.lists(); ++cell) {
    if (point[cell] + 1 >= points) continue;
    std::vector<float> cosines;
    neighbours.each(cell, [&](Index other, float) {
      if (point[other] != point[cell] + 1) return;
      const std::array way{map[other][0] - map[cell][0], map[other][1] - map[cell][1]};
      const float lengths = std::hypot(way[0], way[1]) * std::hypot(arrows[cell][0], arrows[cell][1]);
      cosines.push_back(lengths > 0 ? (way[0] * arrows[cell][0] + way[1] * arrows[cell][1]) / lengths : 0);
    });
    of_cells[point[cell]].push_back(mean(cosines));
  }
  std::vector<float> correctness(of_cells.size());
  std::ranges::transform(of_cells, correctness.begin(), [](const std::vector<float>& values) { return mean(values); });
  return correctness;
}

}  // namespace velosplit
