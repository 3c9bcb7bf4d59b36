#include "preprocess/gene_block.hpp"

namespace velosplit {
namespace {

/// One gene's values, 16 floats apart. Indexing a vector by a variable lane would copy all 16 each time.
const float* lane_of(const Panels& panels, Index gene) {
  return reinterpret_cast<const float*>(panels[gene / lane_count].data()) + gene % lane_count;
}

float* lane_of(Panel& panel, Index lane) { return reinterpret_cast<float*>(panel.data()) + lane; }

/// Copies each gene to `target(its position)`, `stride` floats apart. A few cells at a time stay in the cache.
template <typename Target>
void copy_lanes(const Panels& panels, std::span<const Index> genes, std::size_t stride, Target target) {
  constexpr std::size_t cells_at_once = 128;
  for (std::size_t first = 0, cells = panels[0].size(); first < cells; first += cells_at_once) {
    const std::size_t end = std::min(cells, first + cells_at_once);
    for (Index at = 0; at < genes.size(); ++at) {
      const float* from = lane_of(panels, genes[at]);
      float* to = target(at);
      for (std::size_t cell = first; cell < end; ++cell) to[cell * stride] = from[cell * lane_count];
    }
  }
}

}  // namespace

VELOSPLIT_KERNEL Panels to_panels(const GeneCounts& counts, std::span<const float> factors) {
  Panels panels(divide_up(counts.lists(), lane_count));
  for (Index gene = 0; gene < counts.lists(); ++gene) {
    Panel& panel = panels[gene / lane_count];
    if (panel.empty()) panel = Panel(counts.width);
    counts.each(gene, [&, lane = lane_of(panel, gene % lane_count)](Index cell, std::uint32_t count) {
      lane[std::size_t{cell} * lane_count] = static_cast<float>(count) * factors[cell];
    });
  }
  return panels;
}

GeneBlock normalised_block(const PerLayer<GeneCounts>& counts, const PerLayer<std::vector<float>>& depth) {
  GeneBlock block{counts.spliced.lists(), {}};
  for (const Layer layer : layers)
    block.expression[layer] = to_panels(counts[layer], normalising_factors(depth[layer]));
  return block;
}

GeneBlock normalised_block(const Sample& sample, std::span<const Index> genes,
                           const PerLayer<std::vector<float>>& depth) {
  return normalised_block(sample.read(genes), depth);
}

VELOSPLIT_KERNEL Panel gathered(const Panels& panels, std::span<const Index> genes) {
  Panel panel(panels[0].size());
  copy_lanes(panels, genes, lane_count, [&](Index at) { return lane_of(panel, at); });
  return panel;
}

VELOSPLIT_KERNEL std::vector<float> gene_major(const Panels& panels, std::span<const Index> genes) {
  if (genes.empty()) return {};
  std::vector<float> values(genes.size() * panels[0].size());
  copy_lanes(panels, genes, 1, [&](Index at) { return &values[at * panels[0].size()]; });
  return values;
}

void set_gene(Panels& panels, Index gene, std::span<const float> values) {
  float* to = lane_of(panels[gene / lane_count], gene % lane_count);
  for (std::size_t cell = 0; cell < values.size(); ++cell) to[cell * lane_count] = values[cell];
}

VELOSPLIT_KERNEL Panels residuals(const PerLayer<Panels>& moments, const std::vector<float>& gamma) {
  Panels result = moments.unspliced;
  for (Index panel = 0; panel < result.size(); ++panel) {
    const Lanes slope = lanes_from(gamma, panel * lane_count);
    const Lanes* ms = moments.spliced[panel].data();
    for (Lanes& cell : result[panel]) cell -= slope * *ms++;
  }
  return result;
}

PerLayer<Panels> smoothed(const GeneBlock& block, const Draw& draw) {
  PerLayer<Panels> moments;
  for (const Layer layer : layers) {
    for (const Panel& panel : block.expression[layer]) moments[layer].push_back(draw.smooth(panel));
  }
  return moments;
}

Draw::Draw(const Graph& neighbourhoods)
    : cells(sequence(0, neighbourhoods.lists())), times(neighbourhoods.lists(), 1), smooth(neighbourhoods) {}

Draw::Draw(const Smoother& all, std::span<const float> times_drawn) : smooth(all.resampled(times_drawn)) {
  for (Index cell = 0; cell < times_drawn.size(); ++cell) {
    if (times_drawn[cell] == 0) continue;
    cells.push_back(cell);
    times.push_back(times_drawn[cell]);
  }
}

}  // namespace velosplit
