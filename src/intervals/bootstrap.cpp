#include "intervals/bootstrap.hpp"

#include <cmath>
#include <set>

namespace velosplit {
namespace {

Index size_of(const Graph& neighbourhoods, Index cell) {
  return neighbourhoods.start[cell + 1] - neighbourhoods.start[cell];
}

/// One block's refits, from all tasks, and what they say of each gene.
class Summary {
 public:
  Summary(const GeneBlock& block, const Graph& neighbourhoods, const BootstrapJob& job,
          const std::vector<Refits>& shares)
      : neighbourhoods_(neighbourhoods),
        job_(job),
        shares_(shares),
        rule_(IntervalRule::of(job.resampling)),
        group_cells_(job.groups) {
    const Draw all(neighbourhoods);
    moments_ = smoothed(block, all);
    velocity_ = residuals(moments_, job.gamma);
    at_places_ = velocity_at_places(velocity_, job, std::vector<float>(neighbourhoods.lists(), 1));
    std::vector<std::set<Index>> units(job.groups);
    for (Index cell = 0; cell < neighbourhoods.lists(); ++cell) {
      units[job.group[cell]].insert(job.resampling.unit[cell]);
      Index& pooled = group_cells_[job.group[cell]];
      pooled = pooled == 0 ? size_of(neighbourhoods, cell) : pooled + 1;
    }
    // A group that lies in few donors shows little of the variation between them, however many others there are.
    for (const std::set<Index>& present : units)
      place_rules_.push_back(IntervalRule::of(job.resampling, static_cast<Index>(present.size())));
    place_rules_.resize(job.places(), rule_);
    if (!job.resampling.whole_units) return;
    for (Panel& own : residuals(block.expression, job.gamma)) {
      for (Lanes& value : own) value *= value;
      mean_squares_.push_back(all.smooth(own));
    }
  }

  [[nodiscard]] GeneIntervals of(Index gene) const {
    GeneIntervals found;
    found.gamma = spread_of(
        job_.gamma[gene],
        over_refits([&](const Refits& share, std::size_t at) { return share.slopes[at].gamma[gene]; }), rule_);
    found.gamma.low = std::max(found.gamma.low, 0.0F);
    add_cells(gene, found);
    for (Index place = 0; place < job_.places(); ++place) add_place(gene, place, found);
    return found;
  }

 private:
  template <typename Value>
  [[nodiscard]] std::vector<float> over_refits(Value value) const {
    std::vector<float> values;
    for (const Refits& share : shares_) {
      for (std::size_t at = 0; at < share.slopes.size(); ++at) values.push_back(value(share, at));
    }
    return values;
  }

  void add_place(Index gene, Index place, GeneIntervals& found) const {
    const Index slot = gene * job_.places() + place;
    const float velocity = found.velocity.emplace_back(at_places_[slot]);
    Spread& spread = found.velocity_spread.emplace_back(
        spread_of(velocity, over_refits([&](const Refits& share, std::size_t at) { return share.velocity[at][slot]; }),
                  place_rules_[place]));
    if (place < job_.groups) {
      const float least = normal_975 * std::sqrt(variance_floor(job_.gamma[gene], group_cells_[place]));
      spread.low = std::min(spread.low, velocity - least);
      spread.high = std::max(spread.high, velocity + least);
    } else if (!spread.is_range || rule_.kind == IntervalRule::Kind::range) {
      spread.low = found.low[job_.watched_cells[place - job_.groups]];
      spread.high = found.high[job_.watched_cells[place - job_.groups]];
    }
  }

  void add_cells(Index gene, GeneIntervals& found) const {
    found.low = found.high = gene_major(velocity_, {&gene, 1});
    const Index cells = neighbourhoods_.lists();
    for (Index cell = 0; cell < cells; ++cell) {
      const auto [down, up] = reach(gene, cell, found.gamma.deviation);
      found.low[cell] += down;
      found.high[cell] += up;
    }
    found.rising = static_cast<float>(std::ranges::count_if(found.low, [](float end) { return end > 0; })) /
                   static_cast<float>(cells);
    found.falling = static_cast<float>(std::ranges::count_if(found.high, [](float end) { return end < 0; })) /
                    static_cast<float>(cells);
  }

  /// Neighbours from one donor are drawn together, which hides their counting noise. This is what it would have added
  /// up to.
  [[nodiscard]] float least_variance(Index gene, Index cell, float gamma_error) const {
    if (mean_squares_.empty()) return 0;
    const auto value = [&](const Panels& panels) -> float {
      return panels[gene / lane_count][cell][gene % lane_count];
    };
    const float from_slope = gamma_error * value(moments_.spliced);
    return (value(mean_squares_) - value(velocity_) * value(velocity_)) /
               static_cast<float>(size_of(neighbourhoods_, cell)) +
           from_slope * from_slope;
  }

  /// The ends of one cell's interval, less its velocity.
  [[nodiscard]] std::pair<float, float> reach(Index gene, Index cell, float gamma_error) const {
    const std::size_t slot =
        (std::size_t{gene / lane_count} * neighbourhoods_.lists() + cell) * lane_count + gene % lane_count;
    const float floor = variance_floor(job_.gamma[gene], size_of(neighbourhoods_, cell));
    const float least = std::max(0.0F, least_variance(gene, cell, gamma_error));
    const bool is_range = rule_.kind == IntervalRule::Kind::range;
    double count = 0;
    double sum = 0;
    double squares = 0;
    // A range of refits is blind to unseen molecules too.
    std::pair ends{-normal_975 * std::sqrt(least + floor), normal_975 * std::sqrt(least + floor)};
    for (const Refits& share : shares_) {
      const CellTally& tally = share.tally;
      count += tally.count[slot];
      sum += tally.sum[slot];
      squares += tally.squares[slot];
      if (is_range) ends = {std::min(ends.first, tally.lowest[slot]), std::max(ends.second, tally.highest[slot])};
    }
    if (count < 2) return {missing, missing};
    if (is_range) return ends;
    const double variance = std::max<double>(least, (squares - sum * sum / count) / (count - 1));
    const auto margin = static_cast<float>(rule_.standard_errors * std::sqrt(variance + floor));
    return {-margin, margin};
  }

  const Graph& neighbourhoods_;
  const BootstrapJob& job_;
  const std::vector<Refits>& shares_;
  IntervalRule rule_;
  std::vector<IntervalRule> place_rules_;
  std::vector<Index> group_cells_;  ///< About how many cells each group's smoothed mean pools.
  PerLayer<Panels> moments_;
  Panels velocity_;
  Panels mean_squares_;
  std::vector<float> at_places_;
};

}  // namespace

std::vector<GeneIntervals> bootstrap_intervals(const GeneBlock& block, const Graph& neighbourhoods,
                                               const BootstrapJob& job, const std::vector<Refits>& shares,
                                               bool with_cells) {
  const Summary summary(block, neighbourhoods, job, shares);
  std::vector<GeneIntervals> result;
  for (Index gene = 0; gene < block.genes; ++gene) {
    GeneIntervals& found = result.emplace_back(summary.of(gene));
    if (!with_cells) found.low = found.high = std::vector<float>();
  }
  return result;
}

}  // namespace velosplit
