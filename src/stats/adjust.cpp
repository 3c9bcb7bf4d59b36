#include "stats/adjust.hpp"

#include <algorithm>
#include <functional>

#include "base/sparse.hpp"

namespace velosplit {

std::vector<double> adjusted_p(const std::vector<double>& p) {
  std::vector<Index> order = sequence(0, static_cast<Index>(p.size()));
  std::ranges::stable_sort(order, std::greater(), [&](Index at) { return p[at]; });
  std::vector<double> adjusted(p.size());
  const auto tests = static_cast<double>(p.size());
  double least = 1;
  for (Index from_top = 0; from_top < order.size(); ++from_top)
    adjusted[order[from_top]] = least = std::min(least, p[order[from_top]] * tests / (tests - from_top));
  return adjusted;
}

}  // namespace velosplit
