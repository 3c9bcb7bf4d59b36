#include "split/paper_dispersion.hpp"

#include <cmath>

#include "base/simd.hpp"

namespace velosplit {
namespace {

constexpr double cox_reid_weight = 0.99;
/// Terms beyond this are summed by the digamma function's series, so huge counts cost no more than small ones.
constexpr std::uint32_t summed_directly = 128;

class SizeLikelihood {
 public:
  SizeLikelihood(const GeneCounts& counts, Index gene) : cells_(counts.width) {
    std::array<Index, summed_directly> cells_with{};
    counts.each(gene, [&](Index, std::uint32_t count) {
      mean_ += count;
      squares_ += static_cast<double>(count) * count;
      ++cells_with[std::min(count, summed_directly) - 1];
      if (count > summed_directly) large_.push_back(count);
    });
    mean_ /= cells_;
    for (Index k = 0, above = counts.start[gene + 1] - counts.start[gene]; above > 0; above -= cells_with[k++]) {
      cells_above_.push_back(above);
    }
  }

  /// The limit of the slope's sign as the size grows, where the slope itself cancels badly.
  [[nodiscard]] bool overdispersed() const {
    return mean_ > 0 && squares_ - cells_ * mean_ * (mean_ + 1) + cox_reid_weight * mean_ >= 0;
  }

  /// The derivative with respect to ln(1 / size).
  [[nodiscard]] VELOSPLIT_KERNEL double slope(double size) const {
    double harmonic = 0;
    for (Index k = 0; k < cells_above_.size(); ++k) harmonic += cells_above_[k] / (size + k);
    const double a = size + summed_directly;
    for (const double count : large_) {
      const double b = size + count;
      harmonic += std::log1p((count - summed_directly) / a) + (1 / a - 1 / b) / 2 + (1 / (a * a) - 1 / (b * b)) / 12;
    }
    return size * (cells_ * std::log1p(mean_ / size) - harmonic) + cox_reid_weight / 2 * mean_ / (mean_ + size);
  }

 private:
  double cells_;
  double mean_ = 0;
  double squares_ = 0;
  std::vector<double> cells_above_;
  std::vector<double> large_;
};

}  // namespace

std::vector<float> paper_sizes(const GeneCounts& counts) {
  std::vector<float> sizes(counts.lists(), infinity);
  for (Index gene = 0; gene < counts.lists(); ++gene) {
    const SizeLikelihood likelihood(counts, gene);
    if (!likelihood.overdispersed()) continue;
    double low = 1e-12;
    double high = 1e8;
    for (int step = 0; step < 30; ++step) {
      const double size = std::sqrt(low * high);
      (likelihood.slope(size) < 0 ? low : high) = size;
    }
    sizes[gene] = static_cast<float>(std::sqrt(low * high));
  }
  return sizes;
}

}  // namespace velosplit
