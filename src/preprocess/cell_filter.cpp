#include "preprocess/cell_filter.hpp"

#include "counts/sample.hpp"

namespace velosplit {
namespace {

/// The depth of the cell that holds the median molecule, which near-empty barcodes hardly move, however many.
double typical(std::vector<float> depth) {
  std::ranges::sort(depth);
  double left = std::accumulate(depth.begin(), depth.end(), 0.0) / 2;
  return *std::ranges::find_if(depth, [&](float molecules) { return (left -= molecules) <= 0; });
}

}  // namespace

PerLayer<std::vector<float>> cell_depths(const PackedCounts& counts) {
  PerLayer<std::vector<float>> depth;
  for (const Layer layer : layers) {
    std::vector<double> sums(counts.header().cells);
    for (const std::vector<Index>& genes : gene_blocks(counts.header().genes)) {
      const GeneCounts block = counts.read(layer, genes);
      for (std::size_t at = 0; at < block.index.size(); ++at) sums[block.index[at]] += block.value[at];
    }
    depth[layer].assign(sums.begin(), sums.end());
  }
  return depth;
}

std::vector<Index> deep_enough(const PerLayer<std::vector<float>>& depth, double least_share) {
  std::vector<Index> cells = sequence(0, static_cast<Index>(depth.spliced.size()));
  for (const Layer layer : layers) {
    const double least = std::max(1.0, least_share * typical(depth[layer]));
    std::erase_if(cells, [&](Index cell) { return depth[layer][cell] < least; });
  }
  return cells;
}

}  // namespace velosplit
