#include "intervals/refits.hpp"

#include <cmath>

#include "base/input_error.hpp"
#include "stats/summary.hpp"

namespace velosplit {
namespace {

class Recorder {
 public:
  Recorder(const GeneBlock& block, const Graph& neighbourhoods, const BootstrapJob& job)
      : job_(job),
        centre_(residuals(smoothed(block, Draw(neighbourhoods)), job.gamma)),
        count_(filled(0)),
        sum_(count_),
        squares_(count_) {
    if (IntervalRule::of(job.resampling).kind == IntervalRule::Kind::range) lowest_ = highest_ = count_;
  }

  /// Cells with no velocity in this resample are missing.
  void add(const Slopes& slopes, const Panels& velocity, std::span<const float> times) {
    refits_.slopes.push_back(slopes);
    refits_.velocity.push_back(velocity_at_places(velocity, job_, times));
    for (std::size_t panel = 0; panel < velocity.size(); ++panel) tally(panel, velocity[panel]);
  }

  [[nodiscard]] Panels filled(float value) const { return {centre_.size(), Panel(centre_[0].size(), splat(value))}; }

  Refits finish() {
    refits_.tally = {flattened(count_), flattened(sum_), flattened(squares_), flattened(lowest_), flattened(highest_)};
    return std::move(refits_);
  }

 private:
  VELOSPLIT_KERNEL void tally(std::size_t panel, const Panel& velocity) {
    for (std::size_t cell = 0; cell < velocity.size(); ++cell) {
      const Lanes difference = velocity[cell] - centre_[panel][cell];
      const IntLanes defined = is_present(difference);
      const Lanes change = defined ? difference : Lanes{};
      count_[panel][cell] += defined ? splat(1) : Lanes{};
      sum_[panel][cell] += change;
      squares_[panel][cell] += change * change;
      if (lowest_.empty()) continue;
      lowest_[panel][cell] = -max(-lowest_[panel][cell], -change);
      highest_[panel][cell] = max(highest_[panel][cell], change);
    }
  }

  static std::vector<float> flattened(const Panels& panels) {
    std::vector<float> values;
    for (const Panel& panel : panels) {
      const auto* first = reinterpret_cast<const float*>(panel.data());
      values.insert(values.end(), first, first + panel.size() * lane_count);
    }
    return values;
  }

  const BootstrapJob& job_;
  Panels centre_;
  Panels count_;
  Panels sum_;
  Panels squares_;
  Panels lowest_;
  Panels highest_;
  Refits refits_;
};

std::vector<Index> drawn_positions(const std::vector<float>& times) {
  std::vector<Index> drawn = sequence(0, static_cast<Index>(times.size()));
  std::erase_if(drawn, [&](Index cell) { return times[cell] == 0; });
  return drawn;
}

Sample sample_of(const PackedCounts& counts, Selection selection, std::vector<Index> positions) {
  if (const auto& cells = selection.cells)
    for (Index& at : positions) at = (*cells)[at];
  selection.cells = std::move(positions);
  return Sample(counts, std::move(selection));
}

}  // namespace

VELOSPLIT_KERNEL std::vector<float> velocity_at_places(const Panels& velocity, const BootstrapJob& job,
                                                       std::span<const float> times) {
  std::vector<float> result;
  for (const Panel& panel : velocity) {
    Panel sums(job.groups);
    std::vector<float> weights(job.groups);
    for (Index cell = 0; cell < panel.size(); ++cell) {
      if (times[cell] == 0) continue;
      sums[job.group[cell]] += times[cell] * panel[cell];
      weights[job.group[cell]] += times[cell];
    }
    for (Index group = 0; group < job.groups; ++group)
      sums[group] = weights[group] > 0 ? sums[group] / weights[group] : splat(missing);
    for (const Index cell : job.watched_cells) sums.push_back(panel.at(cell));
    for (Index lane = 0; lane < lane_count; ++lane) {
      for (const Lanes& place : sums) result.push_back(place[lane]);
    }
  }
  result.resize(job.genes.size() * job.places());
  return result;
}

Refits refit_on_graph(const GeneBlock& block, const Graph& neighbourhoods, const GeneMethod& method,
                      const BootstrapJob& job, Index first, Index end) {
  Recorder recorder(block, neighbourhoods, job);
  const Smoother all(neighbourhoods);
  for (Index resample = first; resample < end; ++resample) {
    const std::vector<float> times = job.resampling.draws(resample);
    const Draw draw(all, times);
    const BlockFit refit = method.fit(block, draw, &job.used);
    Panels velocity = residuals(refit.moments, refit.slopes.gamma);
    for (Index cell = 0; cell < times.size(); ++cell) {
      if (!draw.smooth.is_empty(cell)) continue;
      for (Panel& panel : velocity) panel[cell] = splat(missing);
    }
    recorder.add(refit.slopes, velocity, times);
  }
  return recorder.finish();
}

std::optional<Preprocessed> preprocess_resample(const PackedCounts& counts, const Selection& cells,
                                                PreprocessOptions options, const Resampling& resampling,
                                                Index resample) {
  const std::vector<float> times = resampling.draws(resample);
  const std::vector<Index> drawn = drawn_positions(times);
  // Repeats of a cell would be its own nearest neighbours. Without them, fewer neighbours cover the same ground.
  const double distinct = static_cast<double>(drawn.size()) / std::accumulate(times.begin(), times.end(), 0.0);
  options.neighbours = std::max<Index>(3, static_cast<Index>(std::lround(distinct * options.neighbours)));
  try {
    Preprocessed result = preprocess(sample_of(counts, cells, drawn), options);
    result.scores.coordinates.clear();
    return result;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Refits refit_on_own_graphs(const PackedCounts& counts, const Selection& cells, const Preprocessed& whole,
                           const GeneMethod& method, const BootstrapJob& job, Index first,
                           const std::vector<std::optional<Preprocessed>>& preprocessed) {
  Recorder recorder(normalised_block(Sample(counts, cells), job.genes, whole.depth), neighbourhoods(whole.neighbours),
                    job);
  for (const std::optional<Preprocessed>& own : preprocessed) {
    const std::vector<float> times = job.resampling.draws(first++);
    const std::vector<float> none(job.genes.size(), missing);
    BlockFit refit{{none, none, none, job.used}};
    Panels velocity = recorder.filled(missing);
    if (own) {
      const std::vector<Index> drawn = drawn_positions(times);
      refit = method.fit(normalised_block(sample_of(counts, cells, drawn), job.genes, own->depth),
                         Draw(Smoother(neighbourhoods(own->neighbours)), picked(times, drawn)), &job.used);
      const Panels found = residuals(refit.moments, refit.slopes.gamma);
      for (std::size_t panel = 0; panel < found.size(); ++panel) {
        for (std::size_t row = 0; row < drawn.size(); ++row) velocity[panel][drawn[row]] = found[panel][row];
      }
    }
    recorder.add(refit.slopes, velocity, times);
  }
  return recorder.finish();
}

}  // namespace velosplit
