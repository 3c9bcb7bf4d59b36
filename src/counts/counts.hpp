#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/sparse.hpp"

namespace velosplit {

enum class Layer : std::uint8_t { spliced, unspliced };
constexpr std::array<Layer, 2> layers{Layer::spliced, Layer::unspliced};

inline std::string name_of(Layer layer) { return layer == Layer::spliced ? "spliced" : "unspliced"; }

template <typename Value>
struct PerLayer {
  Value spliced{};
  Value unspliced{};

  Value& operator[](Layer layer) { return layer == Layer::spliced ? spliced : unspliced; }
  const Value& operator[](Layer layer) const { return layer == Layer::spliced ? spliced : unspliced; }
};

/// One list per gene, of the cells where its count is not zero, in cell order.
using GeneCounts = Sparse<std::uint32_t>;
using Bytes = std::vector<std::uint8_t>;

/// A tile's extent. Both are part of the file format.
constexpr Index band_cells = 2048;
constexpr Index block_genes = 256;

constexpr Index most_cells = 1'000'000;
constexpr Index most_genes = 500'000;
/// The largest whole number that float32 holds exactly.
constexpr std::uint32_t largest_count = 1U << 24U;

}  // namespace velosplit
