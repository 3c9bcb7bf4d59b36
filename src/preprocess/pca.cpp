#include "preprocess/pca.hpp"

#include <cmath>
#include <stdexcept>

#include "stats/lanczos.hpp"

namespace velosplit {
namespace {

constexpr double pca_tolerance = 1e-3;

/// The matrix less its gene means, without ever filling in its zeros.
class Centred {
 public:
  explicit Centred(const Sparse<float>& matrix) : matrix_(matrix) {
    std::vector<double> sums(matrix.width);
    for (std::size_t at = 0; at < matrix.index.size(); ++at) sums[matrix.index[at]] += matrix.value[at];
    for (const double sum : sums) means_.push_back(static_cast<float>(sum / matrix.lists()));
  }

  [[nodiscard]] Quad times(const Quad& loadings) const {
    const Float4 centre = projected_mean(loadings);
    Quad scores(matrix_.lists());
    for (Index cell = 0; cell < matrix_.lists(); ++cell) scores[cell] = list_product(matrix_, cell, loadings) - centre;
    return scores;
  }

  /// X' X loadings, in one pass over the matrix.
  [[nodiscard]] VELOSPLIT_KERNEL Quad gram_times(const Quad& loadings) const {
    const Float4 centre = projected_mean(loadings);
    Quad image(matrix_.width);
    Float4 score_sum{};
    for (Index cell = 0; cell < matrix_.lists(); ++cell) {
      const Float4 score = list_product(matrix_, cell, loadings) - centre;
      score_sum += score;
      add_scaled(cell, score, image.data());
    }
    for (Index gene = 0; gene < matrix_.width; ++gene) image[gene] -= means_[gene] * score_sum;
    return image;
  }

 private:
  /// Unrolled by hand: the loop's own upkeep costs as much as one entry does.
  void add_scaled(Index cell, Float4 score, Float4* rows) const {
    const Index* gene = matrix_.index.data() + matrix_.start[cell];
    const float* value = matrix_.value.data() + matrix_.start[cell];
    Index left = matrix_.start[cell + 1] - matrix_.start[cell];
    for (; left >= 4; left -= 4, gene += 4, value += 4) {
      for (int at = 0; at < 4; ++at) rows[gene[at]] += value[at] * score;
    }
    for (; left > 0; --left) rows[*gene++] += *value++ * score;
  }

  [[nodiscard]] Float4 projected_mean(const Quad& loadings) const {
    return sum_of(matrix_.width, [&](Index gene) { return means_[gene] * loadings[gene]; });
  }

  const Sparse<float>& matrix_;
  std::vector<float> means_;
};

}  // namespace

Points principal_scores(const Sparse<float>& expression, Index components) {
  const Centred centred(expression);
  const Eigenpairs axes = largest_eigenpairs([&](const Quad& loadings) { return centred.gram_times(loadings); },
                                             expression.width, components, pca_tolerance);
  if (!axes.converged) throw std::runtime_error("The principal components did not converge.");

  Points points{components, std::vector<float>(std::size_t{expression.lists()} * components)};
  for (Index first = 0; first < components; first += 4) {
    const Quad& loadings = axes.vectors[first / 4];
    Float4 largest{};
    for (const Float4 row : loadings) largest = row * row > largest * largest ? row : largest;
    const Quad scores = centred.times(loadings);
    for (Index cell = 0; cell < expression.lists(); ++cell) {
      const Float4 score = largest < 0 ? -scores[cell] : scores[cell];
      for (Index axis = first; axis < std::min(components, first + 4); ++axis) {
        points.coordinates[std::size_t{cell} * components + axis] = score[axis % 4];
      }
    }
  }
  return points;
}

Points projected_scores(const Sparse<float>& expression, const Points& scores, const Sparse<float>& other) {
  const Sparse<float> by_gene = transpose(expression);
  const Centred centred(other);
  const Index axes = scores.dimensions;
  Points points{axes, std::vector<float>(std::size_t{other.lists()} * axes)};
  for (Index first = 0; first < axes; first += 4) {
    const Index end = std::min(axes, first + 4);
    Quad known(scores.cells());
    for (Index cell = 0; cell < known.size(); ++cell) {
      for (Index axis = first; axis < end; ++axis) known[cell][axis % 4] = scores[cell][axis];
    }
    // An axis is X' s / s's, and the scores s sum to zero, so X needs no centring.
    const Float4 squares = sum_of(scores.cells(), [&](Index cell) { return known[cell] * known[cell]; });
    Quad loadings(by_gene.lists());
    for (Index gene = 0; gene < loadings.size(); ++gene)
      loadings[gene] = squares > 0 ? list_product(by_gene, gene, known) / squares : Float4{};
    const Quad found = centred.times(loadings);
    for (Index cell = 0; cell < found.size(); ++cell) {
      for (Index axis = first; axis < end; ++axis)
        points.coordinates[std::size_t{cell} * axes + axis] = found[cell][axis % 4];
    }
  }
  return points;
}

}  // namespace velosplit
