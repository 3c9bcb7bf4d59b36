#include "velocity/unitvelo/unitvelo.hpp"

#include "base/input_error.hpp"
#include "preprocess/diffusion.hpp"
#include "stats/summary.hpp"
#include "velocity/dynamical/latent_time.hpp"
#include "velocity/root.hpp"
#include "velocity/steady_state/steady_state.hpp"
#include "velocity/trained.hpp"
#include "velocity/unitvelo/descent.hpp"

namespace velosplit {
namespace {

using namespace unitvelo;

/// Of Mu on Ms, over all cells.
struct Lines {
  std::vector<float> slope;
  std::vector<float> scaling;  ///< sd(Mu) / sd(Ms).
  GeneFlags suitable;
};

Lines lines_of(BlockFit& fit, float min_r2) {
  Lines lines;
  for (Index gene = 0; gene < fit.slopes.used.size(); ++gene) {
    const std::vector<float> s = gene_major(fit.moments.spliced, {&gene, 1});
    const std::vector<float> u = gene_major(fit.moments.unspliced, {&gene, 1});
    const auto [slope, r2] = all_cell_line(u, s);
    std::size_t in_both = 0;
    for (std::size_t cell = 0; cell < s.size(); ++cell) in_both += s[cell] > 0 && u[cell] > 0 ? 1 : 0;
    fit.slopes.r2[gene] = r2;
    lines.slope.push_back(slope);
    lines.scaling.push_back(deviation(s, 0) > 0 ? deviation(u, 0) / deviation(s, 0) : missing);
    lines.suitable.push_back(static_cast<std::uint8_t>(r2 > min_r2 && r2 < 0.95F && slope > min_gamma &&
                                                       fit.slopes.gamma[gene] > min_gamma && 20 * in_both > s.size()));
  }
  const float lowest = std::min(quantile(lines.scaling, 0.1), 0.03F);
  const float highest = std::max(quantile(lines.scaling, 0.9), 3.0F);
  for (std::size_t gene = 0; gene < lines.suitable.size(); ++gene)
    lines.suitable[gene] &= static_cast<std::uint8_t>(lines.scaling[gene] > lowest && lines.scaling[gene] < highest);
  return lines;
}

std::vector<float> starting_time(const FitInput& input) {
  const std::optional<Index> root = central_cell(input.preprocessed.scores, input.root_region);
  if (!root) throw InputError("UniTVelo starts from the root, which is not among these cells.");
  std::vector<float> time = diffusion_distances(connectivities(input.preprocessed.neighbours), {*root})[0];
  // Cells that the graph does not join to the root start in the middle, and so favour neither direction.
  std::ranges::replace_if(time, [](float value) { return std::isnan(value); }, 0.5F);
  return time;
}

FourGenes started(const BlockFit& fit, const Lines& lines, std::span<const Index> genes,
                  const std::vector<float>& time) {
  FourGenes four{.count = static_cast<Index>(genes.size())};
  for (const float start : time) four.cells.push_back({.cells = 1 + Float4{}, .time = start - Float4{}});
  for (Index lane = 0; lane < 4; ++lane) {
    const Index gene = genes[lane % genes.size()];
    const std::vector<float> s = gene_major(fit.moments.spliced, {&gene, 1});
    const std::vector<float> u = gene_major(fit.moments.unspliced, {&gene, 1});
    for (std::size_t cell = 0; cell < s.size(); ++cell) {
      four.cells[cell].s[lane] = s[cell];
      four.cells[cell].u[lane] = u[cell] / lines.scaling[gene];
    }
    four.spliced_spread[lane] = deviation(s, 0);
    four.values[log_height][lane] = std::log(std::ranges::max(s));
    four.values[peak][lane] = 0.5F;
    four.values[unitvelo::log_gamma][lane] = std::log(lines.slope[gene]);
  }
  return four;
}

}  // namespace

BlockFit UniTVelo::fit_sample(const FitInput& input) const {
  BlockFit fit = steady_state_start(input, min_r2_);
  const Lines lines = lines_of(fit, min_r2_);
  const std::vector<Index> used = use_genes(fit, lines.suitable);
  if (used.empty()) return fit;
  const std::vector<float> start = starting_time(input);
  std::vector<FourGenes> genes;
  for (std::size_t first = 0; first < used.size(); first += 4)
    genes.push_back(
        started(fit, lines, std::span(used).subspan(first, std::min<std::size_t>(4, used.size() - first)), start));
  fit.training.loss = descend(genes, options_, input.watch);

  Parameters parameters;
  std::vector<float> velocity;
  std::vector<float> time;
  for (Index at = 0; at < used.size(); ++at) {
    const Bump bump(genes[at / 4].values);
    const Index lane = at % 4;
    const float scaling = lines.scaling[used[at]];
    const std::map<std::string, float> values{
        {"fit_height", bump.height[lane]},  {"fit_narrowness", bump.narrowness[lane]},
        {"fit_peak", bump.peak_time[lane]}, {"fit_offset", bump.level[lane]},
        {"fit_gamma", bump.gamma[lane]},    {"fit_beta", 1 / bump.by_beta[lane] / scaling},
        {"fit_scaling", scaling},           {"fit_intercept", bump.u_level[lane] * scaling}};
    for (const auto& [name, value] : values) parameters[name].push_back(value);
    for (const Observation& cell : genes[at / 4].cells) {
      velocity.push_back(bump.at(cell.time).velocity[lane]);
      time.push_back(cell.time[lane]);
    }
  }
  for (const auto& [name, values] : parameters) set_parameter(fit, name, values);
  set_used(fit, fit.velocity, velocity);
  if (options_.independent_time()) {
    set_used(fit, fit.time, time);
    fit.training.cells["time"] = latent_time(time, Smoother(neighbourhoods(input.preprocessed.neighbours)).weights(),
                                             {input.root_region.begin(), input.root_region.end()});
  } else {
    time.resize(start.size());
    fit.training.cells["time"] = stretched(time);
  }
  return fit;
}

}  // namespace velosplit
