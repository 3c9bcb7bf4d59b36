#include "preprocess/expression.hpp"

#include <bit>
#include <cmath>

namespace velosplit {
namespace {

/// Nearly all counts are small, so each cell's first few logarithms are taken once.
class Logarithms {
 public:
  explicit Logarithms(const std::vector<float>& factors) : factors_(factors), table_(factors.size() * tabulated) {
    for (Index at = 0; at < table_.size(); ++at) table_[at] = computed(at / tabulated, at % tabulated + 1);
  }

  [[nodiscard]] float of(Index cell, std::uint32_t count) const {
    return count <= tabulated ? table_[cell * tabulated + count - 1] : computed(cell, count);
  }

 private:
  static constexpr Index tabulated = 16;

  [[nodiscard]] float computed(Index cell, std::uint32_t count) const {
    return std::log1p(static_cast<float>(count) * factors_[cell]);
  }

  const std::vector<float>& factors_;
  std::vector<float> table_;
};

/// Takes a few cells at a time through all the lists, so that the rows being filled stay in the cache.
VELOSPLIT_KERNEL void fill_rows(const GeneCounts& counts, const std::vector<Index>& lists, Index first_gene,
                                const Logarithms& logarithms, Index spacing, Index* next, Sparse<float>& by_cell) {
  constexpr Index cells_at_once = 256;
  const int shift = std::countr_zero(spacing);
  const Index* cells = counts.index.data();
  const std::uint32_t* values = counts.value.data();
  Index* genes = by_cell.index.data();
  float* logged = by_cell.value.data();
  std::vector<Index> reached = counts.start;
  for (Index first = 0; first < counts.width; first += cells_at_once) {
    for (Index gene = first_gene; const Index list : lists) {
      Index at = reached[list];
      for (const Index end = counts.start[list + 1]; at < end && cells[at] < first + cells_at_once; ++at) {
        if ((cells[at] & (spacing - 1)) != 0) continue;
        const Index slot = next[cells[at] >> shift]++;
        genes[slot] = gene;
        logged[slot] = logarithms.of(cells[at], values[at]);
      }
      reached[list] = at;
      ++gene;
    }
  }
}

VELOSPLIT_KERNEL void add_gene(const GeneCounts& counts, Index list, const Logarithms& logarithms,
                               const float* loadings, Points& scores) {
  counts.each(list, [&, axes = scores.dimensions](Index cell, std::uint32_t count) {
    const float value = logarithms.of(cell, count);
    float* own = &scores.coordinates[std::size_t{cell} * axes];
    for (Index axis = 0; axis < axes; ++axis) own[axis] += value * loadings[axis];
  });
}

void centre(Points& points) {
  std::vector<double> sums(points.dimensions);
  for (std::size_t at = 0; at < points.coordinates.size(); ++at) sums[at % sums.size()] += points.coordinates[at];
  for (double& sum : sums) sum /= points.cells();
  for (std::size_t at = 0; at < points.coordinates.size(); ++at)
    points.coordinates[at] -= static_cast<float>(sums[at % sums.size()]);
}

}  // namespace

Sparse<float> log_expression(const SplicedBlocks& spliced, std::span<const Index> genes,
                             const std::vector<float>& factors, Index spacing) {
  // Counting first spares a second copy of the matrix, which is the largest thing in a worker's memory.
  std::vector<Index> entries(factors.size());
  spliced.each_gene(genes, [sizes = entries.data()](const GeneCounts& counts, Index list) {
    counts.each(list, [sizes](Index cell, std::uint32_t) { ++sizes[cell]; });
  });
  Sparse<float> by_cell{.width = static_cast<Index>(genes.size())};
  for (Index cell = 0; cell < entries.size(); cell += spacing)
    by_cell.start.push_back(by_cell.start.back() + entries[cell]);
  by_cell.index = std::vector<Index>(by_cell.start.back());
  by_cell.value = std::vector<float>(by_cell.start.back());

  const Logarithms logarithms(factors);
  std::vector<Index> next = by_cell.start;
  Index gene = 0;
  spliced.each_block(genes, [&](const GeneCounts& counts, const std::vector<Index>& lists) {
    fill_rows(counts, lists, gene, logarithms, spacing, next.data(), by_cell);
    gene += static_cast<Index>(lists.size());
  });
  return by_cell;
}

Points expression_scores(const SplicedBlocks& spliced, std::span<const Index> genes, const std::vector<float>& factors,
                         Index components, Index most_cells) {
  const auto cells = static_cast<Index>(factors.size());
  if (cells <= most_cells) return principal_scores(log_expression(spliced, genes, factors), components);
  const Index spacing = std::bit_ceil(divide_up(2 * cells, most_cells));
  const Points loadings = principal_loadings(log_expression(spliced, genes, factors, spacing), components);
  const Logarithms logarithms(factors);
  Points scores{components, std::vector<float>(std::size_t{cells} * components)};
  Index gene = 0;
  spliced.each_gene(genes, [&](const GeneCounts& counts, Index list) {
    add_gene(counts, list, logarithms, loadings[gene++], scores);
  });
  centre(scores);
  return scores;
}

}  // namespace velosplit
