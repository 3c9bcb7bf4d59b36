#include "pseudotime/trajectory.hpp"

#include <map>
#include <utility>

#include "base/input_error.hpp"
#include "preprocess/diffusion.hpp"
#include "pseudotime/polyline.hpp"
#include "pseudotime/principal_curve.hpp"
#include "stats/summary.hpp"
#include "velocity/root.hpp"

namespace velosplit {
namespace {

/// Scales the times to run from 0 to 1, and the lineages' own times alike.
Trajectory rescaled(Trajectory trajectory) {
  const std::vector<float> ends = quantiles(trajectory.time, {0, 1});
  if (!(ends[1] > ends[0])) throw InputError("All cells have the same time.");
  const auto rescale = [&](std::vector<float>& times) {
    for (float& time : times) time = (time - ends[0]) / (ends[1] - ends[0]);
  };
  rescale(trajectory.time);
  std::ranges::for_each(trajectory.lineages, rescale);
  return trajectory;
}

Trajectory by_diffusion(const FitCells& fit) {
  return {diffusion_distances(connectivities(fit.neighbours), {fit.root})[0]};
}

/// A lineage's cells, each projected onto the nearer of the segments that meet at its own node.
std::vector<Projection> project_on_lineage(const FitCells& fit, const std::vector<Index>& lineage) {
  const GroupTree& tree = fit.tree;
  const Index axes = tree.centres.dimensions;
  const bool starts_at_tip =
      std::ranges::all_of(tree.lineages, [&](const std::vector<Index>& other) { return other[1] == lineage[1]; });
  const Polyline path({axes, picked_rows(tree.centres.coordinates, axes, lineage)}, starts_at_tip ? infinity : 0,
                      infinity);
  const auto stops = static_cast<Index>(lineage.size());
  std::vector<Projection> projections(fit.scores.cells(), {missing, infinity});
  for (Index cell = 0; cell < projections.size(); ++cell) {
    const auto stop = static_cast<Index>(std::ranges::find(lineage, tree.node[cell]) - lineage.begin());
    if (stop < stops && fit.reaches(cell))
      projections[cell] = path.project(fit.scores[cell], std::max<Index>(stop, 1) - 1, std::min(stop + 1, stops - 1));
  }
  return projections;
}

const std::vector<std::vector<Index>>& lineages_of(const FitCells& fit) {
  if (fit.tree.lineages.empty()) throw InputError("The tree joins no other group to the root's.");
  return fit.tree.lineages;
}

Trajectory by_tree(const FitCells& fit) {
  std::vector<Projection> nearest(fit.scores.cells(), {missing, infinity});
  for (const std::vector<Index>& lineage : lineages_of(fit)) {
    std::ranges::transform(nearest, project_on_lineage(fit, lineage), nearest.begin(),
                           [](Projection a, Projection b) { return b.squared_distance < a.squared_distance ? b : a; });
  }
  Trajectory trajectory;
  for (const Projection& projection : nearest) trajectory.time.push_back(projection.along);
  return rescaled(std::move(trajectory));
}

/// A cell on several lineages has the mean of its times on them.
Trajectory by_curves(const FitCells& fit) {
  const Points& scores = fit.scores;
  Trajectory trajectory;
  for (const std::vector<Index>& lineage : lineages_of(fit)) {
    std::vector<float> time;
    for (const Projection& projection : project_on_lineage(fit, lineage)) time.push_back(projection.along);
    std::vector<Index> members = sequence(0, scores.cells());
    std::erase_if(members, [&](Index cell) { return std::isnan(time[cell]); });
    const std::vector<float> places = principal_curve(
        {scores.dimensions, picked_rows(scores.coordinates, scores.dimensions, members)}, picked(time, members));
    for (Index at = 0; at < members.size(); ++at) time[members[at]] = places[at];
    trajectory.lineages.push_back(std::move(time));
  }
  trajectory.time = mean_by_position(trajectory.lineages);
  return rescaled(std::move(trajectory));
}

/// |c| + |c|'.
Graph undirected(const Graph& velocity_graph) {
  const Graph reversed = transpose(velocity_graph);
  Graph result{.width = velocity_graph.width};
  std::vector<float> weight(result.width);
  for (Index cell = 0; cell < result.width; ++cell) {
    for (const Graph* side : {&velocity_graph, &reversed})
      side->each(cell, [&](Index other, float value) { weight[other] += std::abs(value); });
    for (const Graph* side : {&velocity_graph, &reversed}) {
      side->each(cell, [&](Index other, float) {
        if (weight[other] > 0) result.push(other, std::exchange(weight[other], 0));
      });
    }
    result.end_list();
  }
  return result;
}

Index end_of(const FitCells& fit) {
  const bool inferred = fit.end_region.empty();
  std::vector<Index> candidates =
      inferred ? sequence(0, fit.scores.cells()) : std::vector(fit.end_region.begin(), fit.end_region.end());
  std::erase_if(candidates, [&](Index cell) { return !fit.reaches(cell) || cell == fit.root; });
  if (candidates.empty()) throw InputError("No cell of the end group is joined to the root.");
  if (!inferred) return central_cell(fit.scores, candidates).value_or(0);
  const std::vector<float> score = end_scores(fit.velocity_graph, fit.neighbours);
  return std::ranges::max(candidates, {}, [&](Index cell) { return score[cell]; });
}

/// The distance from the root less the distance from the end.
Trajectory by_velocity(const FitCells& fit) {
  const Index end = end_of(fit);
  const auto distances = diffusion_distances(undirected(fit.velocity_graph), {fit.root, end});
  Trajectory trajectory{.time = distances[0], .end = end};
  std::ranges::transform(distances[0], distances[1], trajectory.time.begin(), std::minus());
  return rescaled(std::move(trajectory));
}

}  // namespace

TrajectoryMethod trajectory_method(const std::string& name) {
  const std::map<std::string, TrajectoryMethod> methods{
      {"diffusion", by_diffusion}, {"tree", by_tree}, {"curves", by_curves}, {"velocity", by_velocity}};
  return methods.at(name);
}

}  // namespace velosplit
