#include "stats/lanczos.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "stats/dense_eigen.hpp"
#include "stats/random.hpp"

namespace velosplit {
namespace {

constexpr int most_restarts = 200;

struct Square {
  std::array<Float4, 4> row{};

  Square& operator+=(const Square& other) {
    for (int i = 0; i < 4; ++i) row[i] += other.row[i];
    return *this;
  }
};

/// a' b
Square inner(const Quad& a, const Quad& b) {
  return sum_of(static_cast<Index>(a.size()), [a = a.data(), b = b.data()](Index at) {
    return Square{{a[at][0] * b[at], a[at][1] * b[at], a[at][2] * b[at], a[at][3] * b[at]}};
  });
}

/// target += sign * source * weights
VELOSPLIT_KERNEL void add_product(Quad& target, const Quad& source, Square weights, float sign) {
  for (Float4& row : weights.row) row *= sign;
  const auto [w0, w1, w2, w3] = weights.row;
  const Float4* from = source.data();
  for (Float4& to : target) {
    const Float4 x = *from++;
    to += (x[0] * w0 + x[1] * w1) + (x[2] * w2 + x[3] * w3);
  }
}

/// Gram-Schmidt within a quad; returns R with old = new * R. A vector with nothing left is replaced by a random one.
Square orthonormalise(Quad& quad, float negligible, Random& random) {
  const auto overlaps = [&](int lane) {
    return sum_of(static_cast<Index>(quad.size()), [&](Index at) { return quad[at][lane] * quad[at]; });
  };
  Square factor;
  for (int lane = 0; lane < 4; ++lane) {
    Float4 overlap = overlaps(lane);
    const bool exhausted = overlap[lane] <= negligible * negligible;
    if (exhausted) {
      for (Float4& row : quad) row[lane] = static_cast<float>(random.uniform(-1, 1));
      overlap = overlaps(lane);
    }
    const float norm = std::sqrt(overlap[lane]);
    Float4 removed = overlap / overlap[lane];
    for (int earlier = 0; earlier <= lane; ++earlier) removed[earlier] = 0;
    Float4 scale{1, 1, 1, 1};
    scale[lane] = 1 / norm;
    for (Float4& row : quad) row = (row - row[lane] * removed) * scale;
    factor.row[lane] = removed * norm;
    factor.row[lane][lane] = exhausted ? 0 : norm;
  }
  return factor;
}

/// An orthonormal basis and the operator's projection onto it.
class Subspace {
 public:
  Subspace(const SymmetricOperator& apply, Index size, Index quads)
      : apply_(apply), side_(4 * quads), projection_(std::size_t{side_} * side_), next_(size) {
    orthonormalise(next_, 0, random_);
    orthonormalise(next_, 0, random_);
  }

  /// Fills the basis and returns the eigenpairs of the projection.
  DenseEigen grow() {
    while (4 * basis_.size() < side_) extend();
    return dense_eigen(projection_, side_);
  }

  [[nodiscard]] double residual(const DenseEigen& ritz, Index pair) const {
    const double* tail = &ritz.vectors[(pair + 1) * std::size_t{side_} - 4];
    double squares = 0;
    for (const Float4& row : coupling_.row) {
      const double part = row[0] * tail[0] + row[1] * tail[1] + row[2] * tail[2] + row[3] * tail[3];
      squares += part * part;
    }
    return std::sqrt(squares);
  }

  /// Shrinks the basis to its leading Ritz vectors.
  const std::vector<Quad>& keep(const DenseEigen& ritz, Index quads) {
    std::vector<Quad> kept(quads, Quad(next_.size()));
    for (Index to = 0; to < quads; ++to) {
      for (Index from = 0; from < basis_.size(); ++from) {
        Square weights;
        for (Index i = 0; i < 4; ++i) {
          for (Index j = 0; j < 4; ++j) {
            weights.row[i][j] = static_cast<float>(ritz.vectors[(4 * to + j) * side_ + 4 * from + i]);
          }
        }
        add_product(kept[to], basis_[from], weights, 1);
      }
    }
    basis_ = std::move(kept);
    std::ranges::fill(projection_, 0);
    for (Index at = 0; at < 4 * quads; ++at) projection_[at * side_ + at] = ritz.values[at];
    return basis_;
  }

 private:
  void extend() {
    const auto column = static_cast<Index>(4 * basis_.size());
    Quad image = apply_(next_);
    basis_.push_back(std::exchange(next_, {}));
    // Newest first: nearly all of the image lies along the last two quads.
    for (auto quad = static_cast<Index>(basis_.size()); quad-- > 0;) {
      const Square overlap = remove(image, basis_[quad]);
      for (Index i = 0; i < 4; ++i) {
        for (Index j = 0; j < 4; ++j) {
          projection_[(4 * quad + i) * side_ + column + j] = overlap.row[i][j];
          scale_ = std::max(scale_, std::abs(overlap.row[i][j]));
        }
      }
    }
    coupling_ = orthonormalise(image, 1e-6F * scale_, random_);
    // Where much cancelled, rounding has spoiled the orthogonality and a second pass restores it.
    const auto& rows = coupling_.row;
    if (std::min({rows[0][0], rows[1][1], rows[2][2], rows[3][3]}) <= 1e-3F * scale_) {
      for (const Quad& quad : basis_) remove(image, quad);
      orthonormalise(image, 0, random_);
    }
    next_ = std::move(image);
  }

  static Square remove(Quad& image, const Quad& direction) {
    const Square overlap = inner(direction, image);
    add_product(image, direction, overlap, -1);
    return overlap;
  }

  const SymmetricOperator& apply_;
  Index side_;
  std::vector<double> projection_;
  std::vector<Quad> basis_;
  Quad next_;
  Square coupling_;
  float scale_ = 0;
  Random random_{0, Purpose::eigensolver};
};

Eigenpairs solve_densely(const SymmetricOperator& apply, Index size, Index count) {
  std::vector<double> matrix(std::size_t{size} * size);
  for (Index first = 0; first < size; first += 4) {
    const Index end = std::min(size, first + 4);
    Quad units(size);
    for (Index at = first; at < end; ++at) units[at][at % 4] = 1;
    const Quad image = apply(units);
    for (Index at = first; at < end; ++at) {
      for (Index other = 0; other < size; ++other) matrix[at * size + other] = image[other][at % 4];
    }
  }
  const DenseEigen all = dense_eigen(matrix, size);
  Eigenpairs result{{all.values.begin(), all.values.begin() + count}, std::vector(divide_up(count, 4), Quad(size))};
  for (Index pair = 0; pair < count; ++pair) {
    for (Index at = 0; at < size; ++at) {
      result.vectors[pair / 4][at][pair % 4] = static_cast<float>(all.vectors[pair * size + at]);
    }
  }
  return result;
}

}  // namespace

Eigenpairs largest_eigenpairs(const SymmetricOperator& apply, Index size, Index count, double tolerance) {
  const Index wanted = divide_up(count, 4);
  const Index kept = wanted + 3;
  const Index quads = 2 * kept + 2;
  if (size <= 8 * quads) return solve_densely(apply, size, count);

  Subspace subspace(apply, size, quads);
  for (int restart = 0;; ++restart) {
    const DenseEigen ritz = subspace.grow();
    bool converged = true;
    for (Index pair = 0; pair < count; ++pair) {
      const double allowed = std::max(tolerance * std::abs(ritz.values[pair]), 1e-6 * ritz.values[0]);
      converged = converged && subspace.residual(ritz, pair) <= allowed;
    }
    if (converged || restart == most_restarts) {
      return {{ritz.values.begin(), ritz.values.begin() + count}, subspace.keep(ritz, wanted), converged};
    }
    subspace.keep(ritz, kept);
  }
}

Float4 list_product(const Sparse<float>& matrix, Index list, const Quad& quad) {
  const Index* index = matrix.index.data() + matrix.start[list];
  const float* value = matrix.value.data() + matrix.start[list];
  const Float4* rows = quad.data();
  Index left = matrix.start[list + 1] - matrix.start[list];
  Float4 even{};
  Float4 odd{};
  for (; left >= 4; left -= 4, index += 4, value += 4) {
    even += value[0] * rows[index[0]] + value[1] * rows[index[1]];
    odd += value[2] * rows[index[2]] + value[3] * rows[index[3]];
  }
  for (; left > 0; --left) even += *value++ * rows[*index++];
  return even + odd;
}

}  // namespace velosplit
