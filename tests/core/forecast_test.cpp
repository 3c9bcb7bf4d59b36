#include "forecast/extrapolation.hpp"
#include "support.hpp"

namespace velosplit::test {

TEST_CASE("a forecast carries on a gain, never predicts a loss, and is less sure of noisy repeats") {
  const Band rising = doubled_coherence({0.4F, 0.4F}, {0.6F, 0.6F}, false);
  CHECK(std::abs(rising.value - std::tanh(1.6 * std::atanh(0.6) - 0.6 * std::atanh(0.4))) < 1e-5);
  CHECK(std::abs(doubled_coherence({0.7F}, {0.6F}, false).value - 0.6) < 1e-5);
  CHECK(std::abs(doubled_coherence({0}, {0}, true).value) < 1e-5);
  const Band noisy = doubled_coherence({0.3F, 0.5F}, {0.5F, 0.7F}, false);
  CHECK(noisy.high - noisy.low > 2 * (rising.high - rising.low));
  CHECK(std::abs(doubled_signal({2}, {4}).value - 4 * std::pow(2, 0.7)) < 1e-4);
  CHECK(std::isnan(doubled_signal({missing}, {4}).value));
}

}  // namespace velosplit::test
