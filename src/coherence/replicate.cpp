#include "coherence/replicate.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "stats/summary.hpp"

namespace velosplit {
namespace {

VELOSPLIT_KERNEL void add_products(std::span<float> sums, const float* a, const float* b) {
  for (float& sum : sums) sum += *a++ * *b++;
}

VELOSPLIT_KERNEL void add_paired_products(std::vector<float>& sums, const float* a, const float* b,
                                          const Index* partner) {
  for (float& sum : sums) sum += *a++ * b[*partner++];
}

/// Every cell's product for every gene would take as much memory as a whole fit.
Index spacing(std::size_t cells) { return divide_up(static_cast<Index>(cells), 5000); }

void add_squares(std::vector<float>& sums, const Velocities& half) {
  for (std::size_t at = 0; at < half.values.size(); at += sums.size())
    add_products(sums, &half.values[at], &half.values[at]);
}

GeneCounts picked_lists(const GeneCounts& counts, const std::vector<Index>& lists) {
  GeneCounts kept{.width = counts.width};
  for (const Index list : lists) {
    const auto [first, end] = std::pair{counts.start[list], counts.start[list + 1]};
    kept.index.insert(kept.index.end(), counts.index.data() + first, counts.index.data() + end);
    kept.value.insert(kept.value.end(), counts.value.data() + first, counts.value.data() + end);
    kept.end_list();
  }
  return kept;
}

CosineSums no_sums(Index cells, const std::vector<Pairing>& pairings) {
  const std::vector<float> zeros(cells);
  return {zeros, zeros, zeros, std::vector(pairings.size(), zeros)};
}

void add_genes(CosineSums& sums, const Velocities& first, const Velocities& second,
               const std::vector<Pairing>& pairings) {
  const auto cells = static_cast<Index>(sums.first_squares.size());
  add_squares(sums.first_squares, first);
  add_squares(sums.second_squares, second);
  sums.either += static_cast<Index>(first.genes.size() + second.genes.size());
  for (std::size_t at = 0; at < first.genes.size(); ++at) {
    const auto match = std::ranges::lower_bound(second.genes, first.genes[at]);
    if (match == second.genes.end() || *match != first.genes[at]) continue;
    const float* a = &first.values[at * cells];
    const float* b = &second.values[static_cast<std::size_t>(match - second.genes.begin()) * cells];
    --sums.either;
    sums.genes.push_back(*match);
    sums.agreement.push_back(pearson({a, cells}, {b, cells}));
    add_products(sums.matched_products, a, b);
    for (Index cell = 0; cell < cells; cell += spacing(cells)) sums.products.push_back(a[cell] * b[cell]);
    for (std::size_t number = 0; number < pairings.size(); ++number) {
      add_paired_products(sums.paired_products[number], a, b, pairings[number].data());
    }
  }
}

template <typename Part>
std::vector<double> added(const std::vector<CosineSums>& blocks, Part part) {
  std::vector<double> sums(part(blocks.at(0)).size());
  for (const CosineSums& block : blocks) {
    std::ranges::transform(sums, part(block), sums.begin(), std::plus());
  }
  return sums;
}

/// 0 for a zero vector, which makes its cosines 0.
std::vector<double> inverse_lengths(std::vector<double> squared) {
  for (double& value : squared) value = value > 0 ? 1 / std::sqrt(value) : 0;
  return squared;
}

std::vector<float> as_cosines(const std::vector<double>& values) {
  std::vector<float> result(values.size());
  std::ranges::transform(values, result.begin(),
                         [](double value) { return static_cast<float>(std::clamp(value, -1.0, 1.0)); });
  return result;
}

}  // namespace

Pairing shuffled_pairing(const std::vector<Index>& strata, std::uint32_t seed, Index replicate, Index number) {
  const auto by_stratum = [&](Index cell) { return strata[cell]; };
  std::vector<Index> cells = sequence(0, static_cast<Index>(strata.size()));
  std::vector<Index> partners = cells;
  Random(seed, Purpose::shuffle).at(replicate).at(number).shuffle(partners);
  std::ranges::stable_sort(cells, {}, by_stratum);
  std::ranges::stable_sort(partners, {}, by_stratum);
  Pairing pairing(cells.size());
  for (std::size_t at = 0; at < cells.size(); ++at) pairing[cells[at]] = partners[at];
  return pairing;
}

CosineSums cosine_sums(const Velocities& first, const Velocities& second, Index cells,
                       const std::vector<Pairing>& pairings) {
  CosineSums sums = no_sums(cells, pairings);
  add_genes(sums, first, second, pairings);
  return sums;
}

Cosines cosines(const std::vector<CosineSums>& blocks, const std::vector<Pairing>& pairings) {
  const std::vector<double> first = inverse_lengths(added(blocks, std::mem_fn(&CosineSums::first_squares)));
  const std::vector<double> second = inverse_lengths(added(blocks, std::mem_fn(&CosineSums::second_squares)));
  const std::size_t cells = first.size();
  Cosines result;
  const Index spaced = divide_up(static_cast<Index>(cells), spacing(cells));
  for (const CosineSums& block : blocks) {
    for (auto product = block.products.begin(); product != block.products.end();) {
      double sum = 0;
      for (std::size_t cell = 0; cell < cells; cell += spacing(cells)) sum += *product++ * first[cell] * second[cell];
      result.contribution.push_back(static_cast<float>(sum / spaced));
    }
  }
  std::vector<double> matched = added(blocks, std::mem_fn(&CosineSums::matched_products));
  for (std::size_t cell = 0; cell < cells; ++cell) matched[cell] *= first[cell] * second[cell];
  result.cell = as_cosines(matched);
  for (std::size_t number = 0; number < pairings.size(); ++number) {
    std::vector<double> paired =
        added(blocks, [number](const CosineSums& block) { return block.paired_products[number]; });
    for (std::size_t cell = 0; cell < cells; ++cell) paired[cell] *= first[cell] * second[pairings[number][cell]];
    result.paired.push_back(as_cosines(paired));
  }
  return result;
}

ComparedHalves compare_halves(const Sample& sample, const Split& split, const std::vector<Preprocessed>& halves,
                              const GeneBlocks& blocks, const GeneMethod& method, const std::vector<Pairing>& pairings,
                              const std::vector<Index>& kept_genes) {
  const std::array draws{Draw(neighbourhoods(halves.at(0).neighbours)), Draw(neighbourhoods(halves.at(1).neighbours))};
  ComparedHalves compared{no_sums(sample.cells(), pairings)};
  for (const std::vector<Index>& genes : blocks) {
    const PerLayer<std::array<GeneCounts, 2>> counts = sample.read_halves(genes, split);
    const auto fitted = [&](Index side) {
      std::vector<Index> lists = sequence(0, static_cast<Index>(genes.size()));
      std::erase_if(lists, [&](Index at) { return !std::ranges::binary_search(halves[side].genes, genes[at]); });
      // A fit of no gene would not name the method's parameters.
      if (lists.empty()) lists = {0};
      const GeneBlock block = normalised_block(
          {picked_lists(counts.spliced[side], lists), picked_lists(counts.unspliced[side], lists)}, halves[side].depth);
      for (Index& at : lists) at = genes[at];
      return used_velocities(method.fit(block, draws[side], nullptr), lists, halves[side].genes);
    };
    const Velocities first = fitted(0);
    const Velocities second = fitted(1);
    add_genes(compared.sums, first, second, pairings);
    compared.first.push_back(with_genes(first, kept_genes));
    compared.second.push_back(with_genes(second, kept_genes));
  }
  return compared;
}

}  // namespace velosplit
