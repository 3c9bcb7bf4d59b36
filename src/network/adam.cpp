#include "network/adam.hpp"

#include <utility>

namespace velosplit {
namespace {

constexpr float mean_memory = 0.9F;
constexpr float square_memory = 0.999F;
/// Keeps the moments of an idle weight from fading into subnormal numbers, which are slow.
constexpr float least_gradient = 1e-15F;

}  // namespace

Adam::Adam(WeightList weights, AdamOptions options) : weights_(std::move(weights)), options_(options) {
  for (const Weights* part : weights_) mean_.resize(mean_.size() + part->value.all().size());
  square_ = mean_;
}

float Adam::gradient_length() const {
  float squares = 0;
  for (const Weights* part : weights_) {
    const std::span gradient = part->gradient.all();
    squares +=
        total(sum_of(static_cast<Index>(gradient.size()), [&](Index at) { return gradient[at] * gradient[at]; }));
  }
  return std::sqrt(squares);
}

VELOSPLIT_KERNEL void Adam::step(float rate) {
  ++steps_;
  const float shrink = options_.longest < infinity ? std::min(1.0F, options_.longest / gradient_length()) : 1;
  const auto stride = static_cast<float>(rate / (1 - std::pow(mean_memory, steps_)));
  const auto unbias = static_cast<float>(1 / (1 - std::pow(square_memory, steps_)));
  const float kept = 1 - rate * options_.decay;
  const float penalty = options_.penalty;
  const float epsilon = options_.epsilon;
  Float4* mean = mean_.data();
  Float4* square = square_.data();
  for (Weights* part : weights_) {
    auto gradient = part->gradient.all().begin();
    for (Float4& value : part->value.all()) {
      const Float4 pull = shrink * std::exchange(*gradient++, Float4{}) + penalty * value + least_gradient;
      *mean += (1 - mean_memory) * (pull - *mean);
      *square += (1 - square_memory) * (pull * pull - *square);
      value = kept * value - stride * *mean++ / (sqrt(unbias * *square++) + epsilon);
    }
  }
}

}  // namespace velosplit
