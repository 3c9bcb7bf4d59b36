#pragma once

#include "network/layers.hpp"

namespace velosplit {

struct AdamOptions {
  float epsilon = 0;
  float decay = 0;           ///< Shrinks the weights directly, as in AdamW.
  float penalty = 0;         ///< This times a weight is added to its gradient.
  float longest = infinity;  ///< A longer gradient is scaled down to this length.
};

class Adam {
 public:
  Adam(WeightList weights, AdamOptions options);

  /// Moves the weights, and clears their gradients.
  void step(float rate);

 private:
  [[nodiscard]] float gradient_length() const;

  WeightList weights_;
  AdamOptions options_;
  std::vector<Float4> mean_;
  std::vector<Float4> square_;
  int steps_ = 0;
};

}  // namespace velosplit
