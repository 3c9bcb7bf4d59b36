#include "selection/controls.hpp"

#include "base/input_error.hpp"
#include "stats/summary.hpp"
#include "velocity/method.hpp"

namespace velosplit {
namespace {

constexpr Index steps = 4;
constexpr Index points = steps * steps * steps;

class Grid {
 public:
  Grid(const GeneFeatures& features, const std::vector<Index>& informative)
      : values_{&features.spliced, &features.unspliced, &features.r2} {
    for (Index axis = 0; axis < 3; ++axis) {
      const auto [low, high] = std::ranges::minmax(picked(*values_[axis], informative));
      low_[axis] = low;
      step_[axis] = (double{high} - low) / (steps - 1);
    }
  }

  [[nodiscard]] Index point_of(Index gene) const {
    Index point = 0;
    for (Index axis = 0; axis < 3; ++axis) {
      const double place = step_[axis] > 0 ? ((*values_[axis])[gene] - low_[axis]) / step_[axis] : 0;
      point = steps * point + static_cast<Index>(std::clamp<double>(std::round(place), 0, steps - 1));
    }
    return point;
  }

  /// In the features' own units.
  [[nodiscard]] double squared_distance(Index a, Index b) const {
    double squared = 0;
    for (Index axis = 3; axis-- > 0; a /= steps, b /= steps) {
      const double gap = step_[axis] * (static_cast<double>(a % steps) - b % steps);
      squared += gap * gap;
    }
    return squared;
  }

 private:
  std::array<const std::vector<float>*, 3> values_;
  std::array<double, 3> low_{};
  std::array<double, 3> step_{};
};

}  // namespace

GeneFeatures gene_features(const Sample& sample, const Preprocessed& preprocessed, std::span<const Index> genes) {
  const PerLayer<GeneCounts> counts = sample.read(genes);
  const auto shares = [&](const GeneCounts& layer) {
    std::vector<float> result(genes.size());
    for (Index gene = 0; gene < result.size(); ++gene)
      result[gene] = static_cast<float>(layer.start[gene + 1] - layer.start[gene]) / static_cast<float>(layer.width);
    return result;
  };
  std::vector<float> r2 =
      make_gene_method({"steady-state"})
          ->fit(normalised_block(counts, preprocessed.depth), Draw(neighbourhoods(preprocessed.neighbours)), nullptr)
          .slopes.r2;
  std::ranges::replace_if(r2, [](float value) { return !std::isfinite(value); }, 0.0F);
  return {shares(counts.spliced), shares(counts.unspliced), r2};
}

Controls matched_controls(const GeneFeatures& features, const std::vector<Index>& informative, std::uint32_t seed,
                          Index replicate) {
  const std::size_t others = features.r2.size() - informative.size();
  if (others < controls_per_gene * informative.size()) {
    throw InputError(std::to_string(informative.size()) + " informative genes need " +
                     std::to_string(controls_per_gene * informative.size()) + " controls, but the data has only " +
                     std::to_string(others) + " other genes. Choose fewer, or use counts with all genes.");
  }
  const Grid grid(features, informative);
  std::array<Index, points> needed{};
  std::array<std::vector<Index>, points> candidates;
  for (Index gene = 0; gene < features.r2.size(); ++gene) {
    if (std::ranges::binary_search(informative, gene)) {
      needed[grid.point_of(gene)] += controls_per_gene;
    } else {
      candidates[grid.point_of(gene)].push_back(gene);
    }
  }
  Random random = Random(seed, Purpose::controls).at(replicate);
  for (std::vector<Index>& genes : candidates) random.shuffle(genes);

  Controls controls{std::vector<std::vector<Index>>(controls_per_gene)};
  for (Index point = 0; point < points; ++point) {
    std::vector<Index> sources = sequence(0, points);
    random.shuffle(sources);
    std::ranges::stable_sort(sources, {},
                             [&](Index other) { return other == point ? -1 : grid.squared_distance(point, other); });
    for (const Index source : sources) {
      for (; needed[point] > 0 && !candidates[source].empty(); --needed[point]) {
        controls.sets[needed[point] % controls_per_gene].push_back(candidates[source].back());
        candidates[source].pop_back();
        controls.exact += static_cast<Index>(source == point);
      }
    }
  }
  for (std::vector<Index>& genes : controls.sets) std::ranges::sort(genes);
  return controls;
}

}  // namespace velosplit
