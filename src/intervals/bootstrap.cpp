#include "intervals/bootstrap.hpp"

#include <cmath>

namespace velosplit {
namespace {

template <typename Value>
std::vector<float> over_refits(const std::vector<Refits>& shares, Value value) {
  std::vector<float> values;
  for (const Refits& share : shares) {
    for (std::size_t at = 0; at < share.slopes.size(); ++at) values.push_back(value(share, at));
  }
  return values;
}

/// The ends of one cell's interval, less its velocity. `slot` is its place in the tallies.
std::pair<float, float> reach(const std::vector<Refits>& shares, std::size_t slot, float floor,
                              const IntervalRule& rule) {
  const bool is_range = rule.kind == IntervalRule::Kind::range;
  double count = 0;
  double sum = 0;
  double squares = 0;
  // A range of refits is blind to unseen molecules too.
  std::pair ends{-normal_975 * std::sqrt(floor), normal_975 * std::sqrt(floor)};
  for (const Refits& share : shares) {
    count += share.tally.count[slot];
    sum += share.tally.sum[slot];
    squares += share.tally.squares[slot];
    if (is_range)
      ends = {std::min(ends.first, share.tally.lowest[slot]), std::max(ends.second, share.tally.highest[slot])};
  }
  if (count < 2) return {missing, missing};
  if (is_range) return ends;
  const auto margin = static_cast<float>(rule.standard_errors *
                                         std::sqrt(std::max(0.0, squares - sum * sum / count) / (count - 1) + floor));
  return {-margin, margin};
}

}  // namespace

std::vector<GeneIntervals> bootstrap_intervals(const GeneBlock& block, const Graph& neighbourhoods,
                                               const BootstrapJob& job, const std::vector<Refits>& shares,
                                               bool with_cells) {
  const IntervalRule rule = IntervalRule::of(job.resampling);
  const Index cells = neighbourhoods.lists();
  const Panels velocity = residuals(smoothed(block, Draw(neighbourhoods)), job.gamma);
  const std::vector<float> at_places = velocity_at_places(velocity, job, std::vector<float>(cells, 1));
  std::vector<GeneIntervals> result(block.genes);
  for (Index gene = 0; gene < block.genes; ++gene) {
    GeneIntervals& found = result[gene];
    found.gamma = spread_of(
        job.gamma[gene],
        over_refits(shares, [&](const Refits& share, std::size_t at) { return share.slopes[at].gamma[gene]; }), rule);
    if (found.gamma.low < 0) found.gamma.low = 0;
    for (Index slot = gene * job.places(); slot < (gene + 1) * job.places(); ++slot) {
      found.velocity.push_back(at_places[slot]);
      found.velocity_spread.push_back(spread_of(
          at_places[slot],
          over_refits(shares, [&](const Refits& share, std::size_t at) { return share.velocity[at][slot]; }), rule));
    }

    std::vector<float> low = gene_major(velocity, {&gene, 1});
    std::vector<float> high = low;
    for (Index cell = 0; cell < cells; ++cell) {
      const std::size_t slot = (std::size_t{gene / lane_count} * cells + cell) * lane_count + gene % lane_count;
      const auto [down, up] =
          reach(shares, slot,
                variance_floor(job.gamma[gene], neighbourhoods.start[cell + 1] - neighbourhoods.start[cell]), rule);
      low[cell] += down;
      high[cell] += up;
    }
    found.rising =
        static_cast<float>(std::ranges::count_if(low, [](float end) { return end > 0; })) / static_cast<float>(cells);
    found.falling =
        static_cast<float>(std::ranges::count_if(high, [](float end) { return end < 0; })) / static_cast<float>(cells);
    for (std::size_t at = 0; at < job.watched_cells.size(); ++at) {
      found.velocity_spread[job.groups + at].low = low[job.watched_cells[at]];
      found.velocity_spread[job.groups + at].high = high[job.watched_cells[at]];
    }
    if (!with_cells) continue;
    found.low = std::move(low);
    found.high = std::move(high);
  }
  return result;
}

}  // namespace velosplit
