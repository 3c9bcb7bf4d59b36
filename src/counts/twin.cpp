#include "counts/twin.hpp"

#include <utility>

#include "base/simd.hpp"
#include "stats/random.hpp"

namespace velosplit {
namespace {

/// Above this a beta draw and a binomial draw are quicker than labelling molecules one by one.
constexpr std::uint32_t most_labelled_singly = 200;

/// Polya's urn, which starts with `weight` balls, of which `share` are unspliced.
std::uint32_t beta_binomial(std::uint32_t molecules, double share, double weight, Random random) {
  if (molecules > most_labelled_singly)
    return random.binomial(molecules, random.beta(share * weight, (1 - share) * weight));
  std::uint32_t unspliced = 0;
  for (std::uint32_t placed = 0; placed < molecules; ++placed)
    unspliced += random.uniform() * (weight + placed) < share * weight + unspliced ? 1 : 0;
  return unspliced;
}

VELOSPLIT_KERNEL void deal_gene(const GeneCounts& totals, Index list, Index gene, const RestingModel& model,
                                Random stream, std::uint32_t* unspliced) {
  const double gene_odds = model.gene_odds.at(gene);
  const double weight = 1 / double{model.correlation.at(gene)} - 1;
  totals.each(list, [&, cell_odds = model.cell_odds.data()](Index cell, std::uint32_t molecules) {
    const double odds = gene_odds * cell_odds[cell];
    *unspliced++ = beta_binomial(molecules, odds / (1 + odds), weight, stream.at(cell));
  });
}

VELOSPLIT_KERNEL void merge_gene(const PerLayer<GeneCounts>& counts, Index list, GeneCounts& totals) {
  const auto& [spliced, unspliced] = counts;
  Index next = unspliced.start[list];
  const Index end = unspliced.start[list + 1];
  spliced.each(list, [&](Index cell, std::uint32_t count) {
    for (; next < end && unspliced.index[next] < cell; ++next)
      totals.push(unspliced.index[next], unspliced.value[next]);
    totals.push(cell, count + (next < end && unspliced.index[next] == cell ? unspliced.value[next++] : 0));
  });
  for (; next < end; ++next) totals.push(unspliced.index[next], unspliced.value[next]);
  totals.end_list();
}

}  // namespace

GeneCounts totals_of(const PerLayer<GeneCounts>& counts) {
  GeneCounts totals{.width = counts.spliced.width};
  totals.index.reserve(counts.spliced.index.size() + counts.unspliced.index.size());
  totals.value.reserve(totals.index.capacity());
  for (Index list = 0; list < counts.spliced.lists(); ++list) merge_gene(counts, list, totals);
  return totals;
}

PerLayer<GeneCounts> dealt_again(GeneCounts totals, std::span<const Index> genes, const Twin& twin) {
  const Random streams = Random(twin.seed, Purpose::twin).at(twin.replicate);
  GeneCounts unspliced = totals;
  for (Index list = 0; list < totals.lists(); ++list)
    deal_gene(totals, list, genes[list], twin.model, streams.at(genes[list]),
              unspliced.value.data() + totals.start[list]);
  for (std::size_t at = 0; at < totals.value.size(); ++at) totals.value[at] -= unspliced.value[at];
  return {std::move(totals), std::move(unspliced)};
}

}  // namespace velosplit
