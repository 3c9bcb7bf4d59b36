#include "reading/barcode_ranks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace velosplit {

BarcodeRanks rank_barcodes(std::vector<float> depth) {
  const std::size_t barcodes = depth.size();
  std::erase(depth, 0);
  if (depth.empty()) return {};
  std::ranges::sort(depth, std::greater());
  BarcodeRanks result;
  for (std::size_t rank = 1; rank < depth.size(); rank += 1 + rank / 25)
    result.rank.push_back(static_cast<Index>(rank));
  result.rank.push_back(static_cast<Index>(depth.size()));
  for (const Index rank : result.rank) result.molecules.push_back(depth[rank - 1]);

  // The percentile is of the cells that the cut keeps, so the two are found together.
  const auto reaching = [&](float least) {
    return static_cast<std::size_t>(std::ranges::upper_bound(depth, least, std::greater()) - depth.begin());
  };
  std::size_t cells = std::min<std::size_t>(depth.size(), 500);
  for (int round = 0; round < 20; ++round) cells = reaching(depth[cells / 100] / 10);
  const float deep = depth[cells / 100];
  // Real cells can span a factor of ten, so the median barcode must be far lower than that.
  if (2 * reaching(deep / 100) < barcodes) result.cut = std::ceil(deep / 10);
  return result;
}

}  // namespace velosplit
