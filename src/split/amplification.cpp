#include "split/amplification.hpp"

#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr Index most_blocks = 4;
constexpr Index fewest_cells = 5;
constexpr Index fewest_genes = 10;

}  // namespace

float rare_gene_count(const Sample& sample) {
  const std::vector<std::vector<Index>> blocks = gene_blocks(sample.genes());
  std::vector<float> medians;
  for (Index block = 0; block < blocks.size(); block += divide_up(static_cast<Index>(blocks.size()), most_blocks)) {
    const PerLayer<GeneCounts> counts = sample.read(blocks[block]);
    for (const Layer layer : layers) {
      for (Index gene = 0; gene < counts[layer].lists(); ++gene) {
        std::vector<float> present;
        counts[layer].each(gene, [&](Index, std::uint32_t count) { present.push_back(static_cast<float>(count)); });
        if (present.size() >= fewest_cells && 2 * present.size() <= sample.cells())
          medians.push_back(quantile(present, 0.5));
      }
    }
  }
  return medians.size() >= fewest_genes ? quantile(medians, 0.5) : missing;
}

}  // namespace velosplit
