#include "pseudotime/ordering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/input_error.hpp"
#include "pseudotime/diffusion.hpp"
#include "pseudotime/root.hpp"

namespace velosplit {
namespace {

Ordering failed(std::size_t cells, std::string cause) { return {std::vector(cells, missing), 0, 0, std::move(cause)}; }

}  // namespace

Ordering order_cells(const Preprocessed& preprocessed, const std::vector<Index>& root_region) {
  const Index cells = preprocessed.neighbours.lists();
  const std::optional<Index> root = central_cell(preprocessed.scores, root_region);
  if (!root) return failed(cells, "No cell of the root region was drawn.");
  auto time = diffusion_pseudotime(connectivities(preprocessed.neighbours), *root);
  if (!time) return failed(cells, "The diffusion components could not be computed.");
  const auto unreachable =
      static_cast<Index>(std::ranges::count_if(*time, [](float value) { return std::isnan(value); }));
  return {std::move(*time), *root, unreachable, {}};
}

std::vector<Index> subsample(Index cells, const Subsampling& subsampling) {
  std::vector<Index> drawn = sequence(0, cells);
  Random(subsampling.seed, Purpose::subsample).at(subsampling.refit).shuffle(drawn);
  drawn.resize(static_cast<std::size_t>(std::round(subsampling.fraction * cells)));
  std::ranges::sort(drawn);
  return drawn;
}

Ordering order_subsample(const PackedCounts& counts, const std::vector<Index>& cells, const PreprocessOptions& options,
                         const std::vector<Index>& root_region, const Subsampling& subsampling) {
  const std::vector<Index> drawn = subsample(static_cast<Index>(cells.size()), subsampling);
  std::vector<Index> drawn_in_file;
  std::vector<Index> drawn_region;
  for (Index at = 0; at < drawn.size(); ++at) {
    drawn_in_file.push_back(cells[drawn[at]]);
    if (std::ranges::binary_search(root_region, drawn[at])) drawn_region.push_back(at);
  }
  try {
    Ordering ordering = order_cells(preprocess(Sample(counts, {drawn_in_file, {}}), options), drawn_region);
    std::vector<float> time(cells.size(), missing);
    for (Index at = 0; at < drawn.size(); ++at) time[drawn[at]] = ordering.time[at];
    ordering.time = std::move(time);
    ordering.root = drawn[ordering.root];
    return ordering;
  } catch (const InputError& error) {
    return failed(cells.size(), error.what());
  }
}

}  // namespace velosplit
