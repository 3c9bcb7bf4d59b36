#include "direction/steps.hpp"

#include "stats/random.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

std::vector<float> centred(std::vector<float> values, Index cells) {
  for (std::size_t first = 0; first < values.size(); first += cells) {
    const std::span gene(&values[first], cells);
    const float centre = mean(gene);
    for (float& value : gene) value -= centre;
  }
  return values;
}

void normalise(std::span<Float4> values) {
  Float4 squares{};
  for (const Float4 four : values) squares += four * four;
  const float scale = total(squares) > 0 ? 1 / std::sqrt(total(squares)) : 0;
  for (Float4& four : values) four *= scale;
}

VELOSPLIT_KERNEL void midway(const CellVectors& values, Index from, Index to, std::span<Float4> into) {
  const auto first = values[from];
  const auto second = values[to];
  for (std::size_t at = 0; at < into.size(); ++at) into[at] = signed_root(first[at] + second[at]);
  normalise(into);
}

}  // namespace

Steps::Steps(const Excess& excess, Index cells)
    : ms_(excess.ms, cells), excess_(centred(excess.values(), cells), cells) {}

VELOSPLIT_KERNEL void Steps::change(Index from, Index to, std::span<Float4> into) const {
  const auto drift = [before = excess_[from], after = excess_[to]](std::size_t at) {
    return signed_root(after[at] - before[at]);
  };
  const auto before = ms_[from];
  const auto after = ms_[to];
  Float4 along{};
  Float4 squares{};
  for (std::size_t at = 0; at < into.size(); ++at) {
    into[at] = signed_root(after[at] - before[at]);
    along += into[at] * drift(at);
    squares += drift(at) * drift(at);
  }
  const float part = total(squares) > 0 ? total(along) / total(squares) : 0;
  for (std::size_t at = 0; at < into.size(); ++at) into[at] -= part * drift(at);
  normalise(into);
}

void Steps::excess(Index from, Index to, std::span<Float4> into) const { midway(excess_, from, to, into); }

OwnSteps::OwnSteps(const Excess& excess, Index cells)
    : ms_(excess.judged.ms.empty() ? excess.ms : excess.judged.ms, cells),
      velocity_(excess.judged.ms.empty() ? excess.velocity : excess.judged.velocity, cells),
      change_(ms_[0].size()),
      moving_(change_) {}

VELOSPLIT_KERNEL void OwnSteps::add_votes(Index from, Index to, std::span<Float4> votes) {
  std::ranges::transform(ms_[to], ms_[from], change_.begin(), [](Float4 a, Float4 b) { return signed_root(a - b); });
  normalise(change_);
  midway(velocity_, from, to, moving_);
  add_products(votes, change_, moving_);
}

VELOSPLIT_KERNEL void add_products(std::span<Float4> sums, std::span<const Float4> a, std::span<const Float4> b) {
  for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += a[at] * b[at];
}

VELOSPLIT_KERNEL Matrix sign_flips(const std::vector<Index>& genes, Index flips, std::uint32_t seed, Index batch) {
  Matrix signs(static_cast<Index>(genes.size()), flips);
  for (Index row = 0; row < signs.rows(); ++row) {
    Random random = Random(seed, Purpose::flow_null).at(genes[row]).at(batch);
    float* sign = signs[row];
    for (Index first = 0; first < flips; first += 64) {
      const std::uint64_t bits = random.bits();
      for (Index bit = 0; bit < 64; ++bit) sign[first + bit] = 1 - 2 * static_cast<float>((bits >> bit) & 1U);
    }
    sign[0] = 1;
  }
  return signs;
}

}  // namespace velosplit
