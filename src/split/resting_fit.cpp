#include "split/resting_fit.hpp"

#include <cmath>
#include <functional>

#include "split/cell_aware_dispersion.hpp"

namespace velosplit {
namespace {

/// Each pass takes one Newton step for every gene, and then one for every cell.
constexpr int passes = 4;
constexpr float least_correlation = 1e-6F;
constexpr float most_correlation = 0.7F;

/// Of a gene or a cell: its unspliced molecules less those expected, and the variance of that.
struct Misfit {
  double surplus = 0;
  double variance = 0;

  void expect(float molecules, float odds) {
    const float share = odds / (1 + odds);
    surplus -= molecules * share;
    variance += molecules * share * (1 - share);
  }

  /// The 1 and the limits keep the step short where there are few molecules.
  [[nodiscard]] float odds_factor() const {
    return static_cast<float>(std::exp(std::clamp(surplus / (variance + 1), -1.5, 1.5)));
  }
};

double molecules_of(const GeneCounts& counts, Index list) {
  double sum = 0;
  counts.each(list, [&](Index, std::uint32_t count) { sum += count; });
  return sum;
}

VELOSPLIT_KERNEL void step_gene(const GeneCounts& totals, const GeneCounts& unspliced, Index list, float& odds,
                                const float* cell_odds, Misfit* cells) {
  Misfit gene{molecules_of(unspliced, list)};
  totals.each(list,
              [&](Index cell, std::uint32_t count) { gene.expect(static_cast<float>(count), odds * cell_odds[cell]); });
  odds *= gene.odds_factor();
  unspliced.each(list, [&](Index cell, std::uint32_t count) { cells[cell].surplus += count; });
  totals.each(list, [&, gene_odds = odds](Index cell, std::uint32_t count) {
    cells[cell].expect(static_cast<float>(count), gene_odds * cell_odds[cell]);
  });
}

}  // namespace

RestingModel resting_odds(const Sample& sample, Index file_cells) {
  RestingModel model{std::vector<float>(sample.genes()), std::vector<float>(file_cells, 1)};
  std::vector<float> cell_odds(sample.cells(), 1);
  for (int pass = 0; pass < passes; ++pass) {
    std::vector<Misfit> cells(sample.cells());
    for (const std::vector<Index>& genes : gene_blocks(sample.genes())) {
      const PerLayer<GeneCounts> counts = sample.read(genes);
      const GeneCounts totals = totals_of(counts);
      for (Index list = 0; list < genes.size(); ++list) {
        float& odds = model.gene_odds[genes[list]];
        if (pass == 0)
          odds = static_cast<float>((molecules_of(counts.unspliced, list) + 0.01) /
                                    (molecules_of(counts.spliced, list) + 0.01));
        step_gene(totals, counts.unspliced, list, odds, cell_odds.data(), cells.data());
      }
    }
    for (Index cell = 0; cell < cells.size(); ++cell) cell_odds[cell] *= cells[cell].odds_factor();
  }
  const std::vector<Index> origins = sample.origins();
  for (Index cell = 0; cell < origins.size(); ++cell) model.cell_odds[origins[cell]] = cell_odds[cell];
  return model;
}

// Labels that are independent leave the layers sharing all the noise of their total, and a correlation of rho leaves
// them 1 - rho of it.
std::vector<float> label_correlations(const PerLayer<GeneCounts>& counts, const Neighbours& neighbours,
                                      const PerLayer<std::vector<float>>& depth) {
  std::vector<float> total_depth = depth.spliced;
  std::ranges::transform(total_depth, depth.unspliced, total_depth.begin(), std::plus());
  const GeneCounts totals = totals_of(counts);
  const std::vector<Pairs> across = molecule_pairs(counts.unspliced, counts.spliced, {neighbours, depth.spliced});
  const std::vector<Pairs> within = molecule_pairs(totals, totals, {neighbours, total_depth});
  const auto noise = [](Pairs pairs) { return (pairs.found + 1) / (pairs.expected + 1); };
  std::vector<float> correlations(across.size());
  for (std::size_t gene = 0; gene < across.size(); ++gene)
    correlations[gene] = std::clamp(static_cast<float>(1 - noise(across[gene]) / noise(within[gene])),
                                    least_correlation, most_correlation);
  return correlations;
}

}  // namespace velosplit
