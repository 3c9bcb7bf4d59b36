// Fates, and the genes that go with a fate or an order.
#pragma once

#include "direction/excess.hpp"
#include "fates/association.hpp"
#include "fates/curves.hpp"
#include "selection/transitions.hpp"
#include "tasks/fit.hpp"

namespace velosplit::tasks {

/// As the method's own, with the velocities that it gives at rest.
inline Graph resting_transitions(const Excess& excess, const Neighbours& neighbours) {
  const Index cells = neighbours.lists();
  return velosplit::transition_matrix(CellVectors(excess.ms, cells), CellVectors(excess.resting, cells), neighbours);
}

/// With no velocity, every neighbour is as likely as the next.
inline Graph even_transitions(const Neighbours& neighbours) {
  const CellVectors nothing({}, neighbours.lists());
  return velosplit::transition_matrix(nothing, nothing, neighbours);
}

/// A sample's counts, with its cells' depths.
struct Counted {
  Selection selection;
  PerLayer<std::vector<float>> depth;
};

/// For the spliced counts of every gene of the file.
inline Association association(const PackedCounts& counts, const Counted& tested,
                               const std::vector<std::vector<float>>& values, bool jointly) {
  const Sample sample(counts, tested.selection);
  Covariates covariates(values, tested.depth.spliced, jointly);
  for (const std::vector<Index>& genes : gene_blocks(sample.genes()))
    covariates.add_genes(sample.read(Layer::spliced, genes));
  return covariates.tests();
}

/// For each set of cells. `times` are those that each half is to be laid along.
inline std::vector<PerLayer<Curves>> trend_curves(const PackedCounts& counts, const std::vector<Counted>& halves,
                                                  const std::vector<std::vector<float>>& times,
                                                  const std::vector<Index>& genes,
                                                  const std::vector<std::vector<Index>>& lineages) {
  std::vector<PerLayer<Curves>> all(lineages.size());
  for (const Layer layer : layers) {
    const auto ordered = [&](Index side) {
      return OrderedHalf{Sample(counts, halves[side].selection).read(layer, genes), halves[side].depth[layer],
                         times[side]};
    };
    const std::array both{ordered(0), ordered(1)};
    for (std::size_t at = 0; at < lineages.size(); ++at) all[at][layer] = curves_along(both, lineages[at]);
  }
  return all;
}

}  // namespace velosplit::tasks
