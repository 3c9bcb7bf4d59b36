#include "velocity/velovi/dirichlet.hpp"

namespace velosplit::velovi {
namespace {

/// Below about -4 the cube's base would be negative.
constexpr double lowest_normal = -3.7;

}  // namespace

NoisePool::NoisePool(Index fours, Random& random) : normal_(starts + fours), log_uniform_(starts + fours) {
  for (Index at = 0; at < 4 * normal_.size(); ++at) {
    normal_[at / 4][at % 4] = static_cast<float>(std::max(random.normal(), lowest_normal));
    log_uniform_[at / 4][at % 4] = static_cast<float>(std::log(random.uniform()));
  }
}

NoisePool::Runs NoisePool::runs(Random& random) const {
  Runs runs{};
  for (Index state = 0; state < states; ++state) {
    runs.normal[state] = &normal_[random.below(starts)];
    runs.first_log_uniform[state] = &log_uniform_[random.below(starts)];
    runs.second_log_uniform[state] = &log_uniform_[random.below(starts)];
  }
  return runs;
}

}  // namespace velosplit::velovi
