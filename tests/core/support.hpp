#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>

#include "preprocess/preprocess.hpp"
#include "reading/stacker.hpp"
#include "simulate/simulation.hpp"

namespace velosplit::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;
using Rows = std::vector<std::vector<double>>;

inline Random random_for(std::uint32_t seed) { return {seed, Purpose::simulated_counts}; }

template <typename Value>
Rows make_rows(Index rows, Index columns, Value value) {
  Rows result(rows, std::vector<double>(columns));
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; ++column) result[row][column] = value(row, column);
  }
  return result;
}

template <typename Value = double>
Sparse<Value> sparse_from(std::span<const std::vector<double>> rows) {
  Sparse<Value> result{.width = static_cast<Index>(rows[0].size())};
  for (const auto& row : rows) {
    for (Index at = 0; at < row.size(); ++at) {
      if (row[at] != 0) result.push(at, static_cast<Value>(row[at]));
    }
    result.end_list();
  }
  return result;
}

template <typename Value>
Rows rows_from(const Sparse<Value>& matrix) {
  Rows rows(matrix.lists(), std::vector<double>(matrix.width));
  for (Index list = 0; list < matrix.lists(); ++list) {
    matrix.each(list, [&](Index at, Value value) { rows[list][at] += value; });
  }
  return rows;
}

/// Each layer has one row per gene.
inline Shelved packed_bytes(const PerLayer<Rows>& counts) {
  const auto genes = static_cast<Index>(counts.spliced.size());
  Packer packer(static_cast<Index>(counts.spliced[0].size()), genes);
  for (const Layer layer : layers) {
    for (Index first = 0; first < genes; first += block_genes) {
      packer.add_genes(
          layer, first,
          sparse_from<std::uint32_t>(std::span(counts[layer]).subspan(first, std::min(block_genes, genes - first))));
    }
  }
  return packer.finish("{}");
}

inline Shelved stacked_file(Staging& staging, Index cells, Index genes) {
  Stacker stacker(cells, genes);
  for (Index first = 0; first < cells; first += band_cells)
    stacker.add(staging, {sequence(0, genes)}, sequence(first, std::min(cells, first + band_cells)));
  return stacker.finish("{}");
}

inline PackedCounts simulated_counts(const SimulationOptions& options) {
  const Simulation simulation(options);
  return PackedCounts(packed_bytes({rows_from(simulation.counts(Layer::spliced, 0, options.genes)),
                                    rows_from(simulation.counts(Layer::unspliced, 0, options.genes))}));
}

inline Points random_points(Index cells, Index dimensions, Random random) {
  Points points{dimensions, std::vector<float>(std::size_t{cells} * dimensions)};
  for (float& value : points.coordinates) value = static_cast<float>(random.normal());
  return points;
}

inline double average(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

inline double covariance(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size()) -
         average(a) * average(b);
}

inline double correlation(const std::vector<double>& a, const std::vector<double>& b) {
  return covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b));
}

template <typename Draw>
std::vector<double> draws(Index count, Draw draw) {
  return make_rows(1, count, [&](Index, Index at) { return draw(at); })[0];
}

}  // namespace velosplit::test
