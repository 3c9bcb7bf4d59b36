#include "velocity/gene_block.hpp"

#include <cstring>

namespace velosplit {

VELOSPLIT_KERNEL Panels to_panels(const GeneCounts& counts, std::span<const float> factors) {
  Panels panels(divide_up(counts.lists(), lane_count));
  for (Index gene = 0; gene < counts.lists(); ++gene) {
    Panel& panel = panels[gene / lane_count];
    panel.resize(counts.width);
    // Assigning to a variable lane would rewrite all 16.
    char* lane = static_cast<char*>(static_cast<void*>(panel.data())) + sizeof(float) * (gene % lane_count);
    counts.each(gene, [&](Index cell, std::uint32_t count) {
      const float value = static_cast<float>(count) * factors[cell];
      std::memcpy(lane + sizeof(Lanes) * cell, &value, sizeof value);
    });
  }
  return panels;
}

GeneBlock normalised_block(const PerLayer<GeneCounts>& counts, const PerLayer<std::vector<float>>& depth) {
  GeneBlock block{counts.spliced.lists(), {}};
  for (const Layer layer : layers) block.expression[layer] = to_panels(counts[layer], normalising_factors(depth[layer]));
  return block;
}

GeneBlock normalised_block(const Sample& sample, std::span<const Index> genes, const PerLayer<std::vector<float>>& depth) {
  return normalised_block({sample.read(Layer::spliced, genes), sample.read(Layer::unspliced, genes)}, depth);
}

std::vector<float> gene_major(const Panels& panels, std::span<const Index> genes) {
  std::vector<float> values(genes.empty() ? 0 : genes.size() * panels[0].size());
  float* next = values.data();
  for (const Index gene : genes) {
    for (const Lanes& cell : panels[gene / lane_count]) *next++ = cell[gene % lane_count];
  }
  return values;
}

Draw::Draw(const Graph& neighbourhoods, std::span<const float> times_drawn)
    : smoothing(averaging_weights(neighbourhoods, times_drawn)) {
  for (Index cell = 0; cell < times_drawn.size(); ++cell) {
    if (times_drawn[cell] == 0) continue;
    cells.push_back(cell);
    times.push_back(times_drawn[cell]);
  }
}

}  // namespace velosplit
