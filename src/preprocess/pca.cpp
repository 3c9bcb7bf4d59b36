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

/// Four axes to a quad, each with its largest loading positive.
std::vector<Quad> axes_of(const Centred& centred, Index genes, Index components) {
  Eigenpairs axes = largest_eigenpairs([&](const Quad& loadings) { return centred.gram_times(loadings); }, genes,
                                       components, pca_tolerance);
  if (!axes.converged) throw std::runtime_error("The principal components did not converge.");
  for (Quad& loadings : axes.vectors) {
    Float4 largest{};
    for (const Float4 row : loadings) largest = row * row > largest * largest ? row : largest;
    for (Float4& row : loadings) row = largest < 0 ? -row : row;
  }
  return std::move(axes.vectors);
}

Points as_points(const std::vector<Quad>& quads, Index axes) {
  Points points{axes, std::vector<float>(quads.at(0).size() * axes)};
  for (std::size_t at = 0; at < points.coordinates.size(); ++at)
    points.coordinates[at] = quads[at % axes / 4][at / axes][at % axes % 4];
  return points;
}

}  // namespace

Points principal_scores(const Sparse<float>& expression, Index components) {
  const Centred centred(expression);
  std::vector<Quad> quads = axes_of(centred, expression.width, components);
  for (Quad& quad : quads) quad = centred.times(quad);
  return as_points(quads, components);
}

Points principal_loadings(const Sparse<float>& expression, Index components) {
  return as_points(axes_of(Centred(expression), expression.width, components), components);
}

Points projected_scores(const Sparse<float>& expression, const Points& scores, const Sparse<float>& other) {
  const Sparse<float> by_gene = transpose(expression);
  const Centred centred(other);
  const Index axes = scores.dimensions;
  std::vector<Quad> found;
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
    found.push_back(centred.times(loadings));
  }
  return as_points(found, axes);
}

}  // namespace velosplit
