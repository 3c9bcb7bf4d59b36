#include "preprocess/preprocess.hpp"

#include <algorithm>
#include <utility>

#include "base/input_error.hpp"
#include "preprocess/expression.hpp"
#include "preprocess/variable_genes.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr Index fewest_genes = 3;

/// Adds one gene to the cells' depths and returns its shared counts. `scratch` is all zeros before and after.
VELOSPLIT_KERNEL std::uint64_t tally(const PerLayer<GeneCounts>& block, Index list,
                                     PerLayer<std::vector<std::uint64_t>>& depth, std::uint32_t* scratch) {
  block.unspliced.each(list, [scratch, sums = depth.unspliced.data()](Index cell, std::uint32_t count) {
    sums[cell] += count;
    scratch[cell] = count;
  });
  std::uint64_t shared = 0;
  block.spliced.each(list, [&shared, scratch, sums = depth.spliced.data()](Index cell, std::uint32_t count) {
    sums[cell] += count;
    shared += (count + scratch[cell]) * static_cast<std::uint32_t>(scratch[cell] > 0);
  });
  block.unspliced.each(list, [scratch](Index cell, std::uint32_t) { scratch[cell] = 0; });
  return shared;
}

/// With `only`, no other gene is read.
Preprocessed filter_genes(const Sample& sample, Index min_shared_counts, SplicedBlocks& spliced,
                          const std::vector<Index>* only = nullptr) {
  Preprocessed result;
  PerLayer<std::vector<std::uint64_t>> depth;
  for (const Layer layer : layers) depth[layer].resize(sample.cells());
  std::vector<std::uint32_t> scratch(sample.cells());
  for (std::vector<Index>& genes : gene_blocks(sample.genes())) {
    if (only != nullptr) std::erase_if(genes, [&](Index gene) { return !std::ranges::binary_search(*only, gene); });
    if (genes.empty()) continue;
    PerLayer<GeneCounts> block = sample.read(genes);
    for (Index list = 0; list < genes.size(); ++list) {
      if (tally(block, list, depth, scratch.data()) >= min_shared_counts && !sample.excludes(genes[list]))
        result.genes.push_back(genes[list]);
    }
    if (only == nullptr) spliced.offer(std::move(block.spliced));
  }
  result.filtered_genes = static_cast<Index>(result.genes.size());
  for (const Layer layer : layers) {
    for (const std::uint64_t sum : depth[layer]) result.depth[layer].push_back(static_cast<float>(sum));
    if (quantile(result.depth[layer], 0.5) == 0) {
      throw InputError("More than half of the " + std::to_string(sample.cells()) + " cells have no " + name_of(layer) +
                       " counts" +
                       (only != nullptr ? " in these genes, so they cannot be normalised."
                                        : ", so they cannot be normalised. Remove empty barcodes first."));
    }
  }
  return result;
}

std::vector<Index> choose_genes(std::vector<Index> passed, const PreprocessOptions& options,
                                const SplicedBlocks& spliced, const std::vector<float>& factors) {
  if (const auto& listed = options.listed_genes) {
    std::erase_if(passed, [&](Index gene) { return !std::ranges::binary_search(*listed, gene); });
    return passed;
  }
  if (passed.size() <= options.top_genes) return passed;

  const auto cells = static_cast<double>(factors.size());
  std::vector<MeanVariance> moments;
  spliced.each_gene(passed, [&](const GeneCounts& counts, Index list) {
    double sum = 0;
    double squares = 0;
    counts.each(list, [&](Index cell, std::uint32_t count) {
      const double value = static_cast<double>(count) * factors[cell];
      sum += value;
      squares += value * value;
    });
    moments.push_back({sum / cells, (squares - sum * sum / cells) / (cells - 1)});
  });
  std::vector<Index> chosen = most_variable(moments, options.top_genes);
  for (Index& gene : chosen) gene = passed[gene];
  return chosen;
}

void find_neighbours(Preprocessed& result, std::vector<Index> batch, Index neighbours) {
  result.batches.of_cell = std::move(batch);
  result.neighbours = result.batches.of_cell.empty()
                          ? nearest_neighbours(result.scores, neighbours - 1)
                          : balanced_neighbours(result.scores, neighbours - 1, result.batches);
}

std::vector<Index> batches_at(const std::vector<Index>& batch, std::vector<Index> cells) {
  if (batch.empty()) return {};
  for (Index& cell : cells) cell = batch.at(cell);
  return cells;
}

Points leading_axes(const Points& points, const std::vector<Index>& cells, Index axes) {
  Points kept{std::min(axes, points.dimensions)};
  for (const Index cell : cells)
    kept.coordinates.insert(kept.coordinates.end(), points[cell], points[cell] + kept.dimensions);
  return kept;
}

void require_cells(Index cells, Index neighbours) {
  if (cells >= std::max<Index>(neighbours, 3)) return;
  throw InputError("The number of cells, " + std::to_string(cells) + ", is too few for neighbourhoods of " +
                   std::to_string(neighbours) + ". Use more cells or fewer neighbours.");
}

}  // namespace

std::vector<float> normalising_factors(const std::vector<float>& depth) {
  const float median = quantile(depth, 0.5);
  std::vector<float> factors(depth.size());
  std::ranges::transform(depth, factors.begin(), [&](float sum) { return sum > 0 ? median / sum : 1; });
  return factors;
}

Preprocessed preprocess(const Sample& sample, const PreprocessOptions& options) {
  require_cells(sample.cells(), options.neighbours);
  SplicedBlocks spliced(sample);
  Preprocessed result = filter_genes(sample, options.min_shared_counts, spliced,
                                     options.only_listed && options.listed_genes ? &*options.listed_genes : nullptr);
  const std::vector<float> factors = normalising_factors(result.depth.spliced);
  result.genes = choose_genes(std::move(result.genes), options, spliced, factors);
  const auto genes = static_cast<Index>(result.genes.size());
  if (genes < fewest_genes) {
    throw InputError("Only " + std::to_string(genes) + (options.listed_genes ? " of the listed" : "") + " genes have " +
                     std::to_string(options.min_shared_counts) +
                     " shared spliced and unspliced counts, and a fit needs " + std::to_string(fewest_genes) +
                     ". Lower the minimum of shared counts, or use more genes.");
  }
  const Index components = std::min({options.components, genes - 1, sample.cells() - 1});
  result.scores = options.reduction.dimensions > 0
                      ? leading_axes(options.reduction, sample.origins(), options.components)
                      : expression_scores(spliced, result.genes, factors, components, vast_data_cells);
  find_neighbours(result, batches_at(options.batch, sample.origins()), options.neighbours);
  return result;
}

Preprocessed held_for_cells(const Preprocessed& whole, const std::vector<Index>& cells, Index neighbours) {
  require_cells(static_cast<Index>(cells.size()), neighbours);
  const Index axes = whole.scores.dimensions;
  Preprocessed result{whole.filtered_genes,
                      whole.genes,
                      {picked(whole.depth.spliced, cells), picked(whole.depth.unspliced, cells)},
                      {axes, picked_rows(whole.scores.coordinates, axes, cells)}};
  find_neighbours(result, batches_at(whole.batches.of_cell, cells), neighbours);
  return result;
}

Preprocessed held_for_half(const Sample& counts, const Preprocessed& whole, const Sample& half, Index neighbours) {
  SplicedBlocks spliced(half);
  Preprocessed result{whole.filtered_genes, whole.genes, filter_genes(half, 0, spliced).depth};
  std::vector<float> factors = normalising_factors(result.depth.spliced);
  const float gain = quantile(whole.depth.spliced, 0.5) / quantile(result.depth.spliced, 0.5);
  for (float& factor : factors) factor *= gain;
  result.scores =
      projected_scores(log_expression(SplicedBlocks(counts), whole.genes, normalising_factors(whole.depth.spliced)),
                       whole.scores, log_expression(spliced, whole.genes, factors));
  find_neighbours(result, whole.batches.of_cell, neighbours);
  return result;
}

}  // namespace velosplit
