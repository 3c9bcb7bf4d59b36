#include "intervals/bootstrap.hpp"

#include <cmath>

#include "stats/summary.hpp"

namespace velosplit {
namespace {

constexpr float normal_975 = 1.959964F;

/// Each cell's variance over the resamples that drew any of its neighbourhood.
class VelocitySpread {
 public:
  VelocitySpread(const Panels& centre, Index cells)
      : centre_(centre), sums_(centre.size(), Panel(cells)), squares_(sums_), resamples_(cells) {}

  VELOSPLIT_KERNEL void add(const Panels& velocity, const Graph& smoothing) {
    const auto defined = [&](Index cell) { return smoothing.start[cell] < smoothing.start[cell + 1]; };
    for (Index cell = 0; cell < resamples_.size(); ++cell) resamples_[cell] += defined(cell) ? 1 : 0;
    for (std::size_t panel = 0; panel < velocity.size(); ++panel) {
      for (Index cell = 0; cell < resamples_.size(); ++cell) {
        if (!defined(cell)) continue;
        const Lanes change = velocity[panel][cell] - centre_[panel][cell];
        sums_[panel][cell] += change;
        squares_[panel][cell] += change * change;
      }
    }
  }

  [[nodiscard]] Lanes variance(Index panel, Index cell) const {
    const float count = resamples_[cell];
    if (count < 2) return splat(missing);
    const Lanes sum = sums_[panel][cell];
    return max((squares_[panel][cell] - sum * sum / count) / (count - 1), Lanes{});
  }

 private:
  const Panels& centre_;
  Panels sums_;
  Panels squares_;
  std::vector<float> resamples_;
};

void add_cell_intervals(Intervals& result, const VelocitySpread& spread, const Graph& neighbourhoods) {
  const Index cells = neighbourhoods.lists();
  const auto genes = static_cast<Index>(result.fit.gamma.size());
  for (Index first = 0; first < genes; first += lane_count) {
    const Index lanes = std::min(lane_count, genes - first);
    const Lanes gamma = lanes_from(result.fit.gamma, first);
    Panel& margin = result.margin.emplace_back(cells);
    Lanes rising{};
    Lanes falling{};
    for (Index cell = 0; cell < cells; ++cell) {
      // A neighbourhood of zeros never varies under resampling; the floor stands for one unseen molecule per layer.
      const auto size = static_cast<float>(neighbourhoods.start[cell + 1] - neighbourhoods.start[cell]);
      const Lanes variance = spread.variance(first / lane_count, cell) + (1 + gamma * gamma) / (size * size);
      for (Index lane = 0; lane < lane_count; ++lane) margin[cell][lane] = normal_975 * std::sqrt(variance[lane]);
      const Lanes velocity = result.fit.velocity[first / lane_count][cell];
      rising += velocity > margin[cell] ? splat(1) : Lanes{};
      falling += velocity < -margin[cell] ? splat(1) : Lanes{};
    }
    for (Index lane = 0; lane < lanes; ++lane) {
      result.rising.push_back(rising[lane] / static_cast<float>(cells));
      result.falling.push_back(falling[lane] / static_cast<float>(cells));
    }
  }
}

}  // namespace

std::vector<float> bootstrap_draws(Index cells, std::uint32_t seed, Index resample) {
  Random random = Random(seed, Purpose::bootstrap).at(resample);
  std::vector<float> times(cells);
  for (Index draw = 0; draw < cells; ++draw) ++times[random.below(cells)];
  return times;
}

Intervals bootstrap(const GeneBlock& block, const Graph& neighbourhoods, const Method& method,
                    const BootstrapOptions& options) {
  const Index cells = neighbourhoods.lists();
  Intervals result;
  result.fit = method.fit(block, Draw(neighbourhoods), nullptr);
  VelocitySpread spread(result.fit.velocity, cells);
  std::vector<std::vector<float>> slopes(block.genes);
  for (Index resample = 0; resample < options.resamples; ++resample) {
    const Draw draw(neighbourhoods, bootstrap_draws(cells, options.seed, resample));
    const BlockFit refit = method.fit(block, draw, &result.fit);
    spread.add(refit.velocity, draw.smoothing);
    for (Index gene = 0; gene < block.genes; ++gene) slopes[gene].push_back(refit.gamma[gene]);
  }
  for (const std::vector<float>& slope : slopes) {
    const std::vector<float> ends = quantiles(slope, {0.025, 0.975});
    result.gamma_low.push_back(ends[0]);
    result.gamma_high.push_back(ends[1]);
  }
  add_cell_intervals(result, spread, neighbourhoods);
  return result;
}

}  // namespace velosplit
