#include "preprocess/cell_filter.hpp"

#include <map>

#include "counts/sample.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

using Depths = PerLayer<std::vector<float>>;

/// Fewer cells say too little about what is typical of them.
constexpr std::size_t fewest_peers = 5;
constexpr double usual_share = 0.1;
/// A barcode with under this share of its peers' molecules is an empty droplet, and no shallow cell.
constexpr double empty_share = 0.01;

std::vector<float> depths_of(const std::vector<float>& depth, const std::vector<Index>& cells) {
  std::vector<float> own(cells.size());
  std::ranges::transform(cells, own.begin(), [&](Index cell) { return depth[cell]; });
  return own;
}

/// The depth of the cell that holds the median molecule, which near-empty barcodes hardly move, however many.
double molecule_median(std::vector<float> depth) {
  std::ranges::sort(depth);
  double left = std::accumulate(depth.begin(), depth.end(), 0.0) / 2;
  return *std::ranges::find_if(depth, [&](float molecules) { return (left -= molecules) <= 0; });
}

/// Where a few deep cells hold most molecules, that median would condemn most cells, so the median cell stands in.
PerLayer<double> typical(const Depths& depth, std::vector<Index> cells) {
  PerLayer<double> found;
  for (const Layer layer : layers) found[layer] = molecule_median(depths_of(depth[layer], cells));
  std::erase_if(cells, [&](Index cell) {
    return depth.spliced[cell] + depth.unspliced[cell] < empty_share * (found.spliced + found.unspliced);
  });
  const auto shallow = std::ranges::count_if(cells, [&](Index cell) {
    return std::ranges::any_of(layers, [&](Layer layer) { return depth[layer][cell] < usual_share * found[layer]; });
  });
  if (2 * static_cast<std::size_t>(shallow) <= cells.size()) return found;
  for (const Layer layer : layers) found[layer] = quantile(depths_of(depth[layer], cells), 0.5);
  return found;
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

std::vector<Index> deep_enough(const Depths& depth, double least_share, const std::vector<Index>& sample,
                               const std::vector<Index>& group, Index ungrouped) {
  constexpr Index any = ~Index{0};
  using Peers = std::pair<Index, Index>;
  std::vector<Index> cells = sequence(0, static_cast<Index>(depth.spliced.size()));
  std::map<Peers, std::vector<Index>> members;
  for (const Index cell : cells) {
    members[{sample[cell], any}].push_back(cell);
    if (group[cell] == ungrouped) continue;
    members[{sample[cell], group[cell]}].push_back(cell);
    members[{any, group[cell]}].push_back(cell);
  }
  std::map<Peers, PerLayer<double>> typical_of;
  for (const auto& [peers, own] : members) {
    if (own.size() >= fewest_peers || peers.second == any) typical_of[peers] = typical(depth, own);
  }
  const auto is_shallow = [&](Index cell, Layer layer) {
    const auto own = typical_of.find({sample[cell], group[cell]});
    const auto of_group = typical_of.find({any, group[cell]});
    double usual = typical_of[{sample[cell], any}][layer];
    if (of_group != typical_of.end()) usual = std::min(usual, of_group->second[layer]);
    if (own != typical_of.end()) usual = own->second[layer];
    return depth[layer][cell] < std::max(1.0, least_share * usual);
  };
  for (const Layer layer : layers) std::erase_if(cells, [&](Index cell) { return is_shallow(cell, layer); });
  return cells;
}

}  // namespace velosplit
