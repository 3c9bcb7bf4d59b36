#include "reading/same_cells.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace velosplit {
namespace {

/// Genes are summed into this many bins, which keeps cells apart at a small part of the cost.
constexpr Index bins = 2048;
/// Cells with fewer molecules can have the same counts by chance.
constexpr float fewest_molecules = 20;

using Profile = std::vector<float>;

std::vector<Profile> profiles(const Staging& staging, const Barcodes& barcodes) {
  std::map<Index, std::size_t> place;
  std::set<Index> bands;
  for (const Index cell : barcodes.cells) {
    place.emplace(cell, place.size());
    bands.insert(cell / band_cells);
  }
  std::vector<Profile> all(barcodes.cells.size(), Profile(bins));
  for (const Index band : bands) {
    for (const Role role : {Role::spliced, Role::unspliced}) {
      staging.read(role, band, [&](std::span<const StagedEntry> entries) {
        for (const StagedEntry& entry : entries) {
          const auto own = place.find(entry.cell);
          const Index gene = barcodes.gene_of.at(entry.gene);
          if (own != place.end() && gene < most_genes) all[own->second][gene % bins] += entry.value;
        }
      });
    }
  }
  return all;
}

float total(const Profile& profile) { return std::accumulate(profile.begin(), profile.end(), 0.0F); }

float dot(const Profile& a, const Profile& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F); }

/// Square roots of each cell's shares, less their mean over the cells, at unit length.
void standardise(std::vector<Profile>& cells) {
  Profile mean(bins);
  for (Profile& cell : cells) {
    const float molecules = std::max(1.0F, total(cell));
    for (Index bin = 0; bin < bins; ++bin) {
      cell[bin] = std::sqrt(cell[bin] / molecules);
      mean[bin] += cell[bin] / static_cast<float>(cells.size());
    }
  }
  for (Profile& cell : cells) {
    std::ranges::transform(cell, mean, cell.begin(), std::minus());
    const float length = std::max(1e-9F, std::sqrt(dot(cell, cell)));
    for (float& value : cell) value /= length;
  }
}

}  // namespace

SameCells same_cells(const Staging& first, const Barcodes& of_first, const Staging& second, const Barcodes& of_second) {
  std::vector<Profile> a = profiles(first, of_first);
  std::vector<Profile> b = profiles(second, of_second);
  SameCells found;
  for (std::size_t cell = 0; cell < a.size(); ++cell)
    found.identical += static_cast<Index>(a[cell] == b.at(cell) && total(a[cell]) >= fewest_molecules);
  standardise(a);
  standardise(b);
  for (std::size_t cell = 0; cell < a.size(); ++cell) {
    const float own = dot(a[cell], b[cell]);
    const auto rivals = std::ranges::count_if(b, [&](const Profile& other) { return dot(a[cell], other) >= own; });
    found.recognised += static_cast<Index>(rivals == 1);
  }
  return found;
}

}  // namespace velosplit
