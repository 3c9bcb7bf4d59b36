#include "velocity/dynamical/dynamical.hpp"

#include "stats/summary.hpp"
#include "velocity/dynamical/gene_dynamics.hpp"
#include "velocity/dynamical/latent_time.hpp"
#include "velocity/steady_state/steady_state.hpp"

namespace velosplit {
namespace {

/// A resample written out in full: a cell drawn twice has two rows.
struct Rows {
  std::vector<Index> cells;
  Graph smoothing;

  explicit Rows(const Draw& draw) {
    const Graph weights = draw.smooth.weights();
    std::vector<Index> row_of(weights.lists());
    for (std::size_t at = 0; at < draw.cells.size(); ++at) {
      row_of[draw.cells[at]] = static_cast<Index>(cells.size());
      cells.insert(cells.end(), static_cast<std::size_t>(draw.times[at]), draw.cells[at]);
    }
    smoothing.width = static_cast<Index>(cells.size());
    for (const Index cell : cells) {
      weights.each(cell, [&](Index other, float weight) { smoothing.push(row_of[other], weight); });
      smoothing.end_list();
    }
  }
};

/// Under scVelo's names, in which beta applies to unscaled u.
void record(Slopes& slopes, Index gene, const Rates& rates, float likelihood, const std::optional<PhasePlane>& plane) {
  slopes.alpha[gene] = static_cast<float>(rates.scaling * rates.alpha / rates.beta);
  slopes.gamma[gene] = static_cast<float>(rates.slope());
  const std::map<std::string, double> values{{"fit_alpha", rates.alpha},
                                             {"fit_beta", rates.beta / rates.scaling},
                                             {"fit_gamma", rates.gamma},
                                             {"fit_t_", rates.switch_time},
                                             {"fit_scaling", rates.scaling},
                                             {"fit_likelihood", likelihood},
                                             {"fit_std_u", plane ? plane->u_spread : missing},
                                             {"fit_std_s", plane ? plane->s_spread : missing}};
  for (const auto& [name, value] : values) {
    slopes.parameters[name].resize(slopes.gamma.size());
    slopes.parameters[name][gene] = static_cast<float>(value);
  }
}

}  // namespace

BlockFit Dynamical::fit(const GeneBlock& block, const Draw& draw, const GeneFlags* refit_genes) const {
  BlockFit fit = SteadyState(SteadyState::Order::first, min_r2_).fit(block, draw, refit_genes);
  if (refit_genes == nullptr) fit.time = fit.velocity;
  Rows rows(draw);
  const Smoothing smoothing(std::move(rows.smoothing));
  Slopes& slopes = fit.slopes;
  for (Index gene = 0; gene < block.genes; ++gene) {
    const std::vector<float> u = picked(gene_major(fit.moments.unspliced, {&gene, 1}), rows.cells);
    const std::vector<float> s = picked(gene_major(fit.moments.spliced, {&gene, 1}), rows.cells);
    slopes.r2[gene] = all_cell_line(u, s).r2;
    const bool wanted = refit_genes != nullptr || (slopes.r2[gene] > min_r2_ && slopes.gamma[gene] > min_gamma);
    const std::optional<PhasePlane> plane = wanted ? PhasePlane::of(u, s, smoothing) : std::nullopt;
    const std::optional<Recovery> recovery = plane ? checked_recovery(*plane) : std::nullopt;
    slopes.used[gene] = recovery ? 1 : 0;
    if (refit_genes != nullptr || !plane || !recovery) {
      record(slopes, gene, recovery ? recovery->rates : Rates{missing, missing, missing, missing, missing}, missing,
             std::nullopt);
      if (refit_genes == nullptr) set_gene(fit.velocity, gene, std::vector(u.size(), missing));
      continue;
    }
    const GeneDynamics dynamics = gene_dynamics(*plane, *recovery);
    record(slopes, gene, dynamics.rates, dynamics.likelihood, plane);
    set_gene(fit.velocity, gene, dynamics.velocity);
    set_gene(fit.time, gene, dynamics.time);
  }
  return fit;
}

std::vector<Index> Dynamical::velocity_genes(const Velocities& velocities) const {
  const std::vector<float>& scaling = velocities.parameters.at("fit_scaling");
  const std::vector<float>& likelihood = velocities.parameters.at("fit_likelihood");
  const float lowest = std::min(quantile(scaling, 0.1), 0.03F);
  const float highest = std::max(quantile(scaling, 0.9), 3.0F);
  std::vector<Index> genes = Method::velocity_genes(velocities);
  std::erase_if(genes, [&](Index gene) {
    return likelihood[gene] <= 0.001F || scaling[gene] <= lowest || scaling[gene] >= highest;
  });
  return genes;
}

std::vector<float> Dynamical::shared_time(const Velocities& velocities, const Graph& smoothing,
                                          const std::vector<Index>& root_region) const {
  std::vector<Index> genes = Method::velocity_genes(velocities);
  std::erase_if(genes, [&](Index gene) { return velocities.parameters.at("fit_likelihood")[gene] < 0.1F; });
  return latent_time(picked_rows(velocities.time, smoothing.lists(), genes), smoothing, root_region);
}

Rates rates_in(const Parameters& parameters, Index gene) {
  const auto value = [&](const char* name) { return double{parameters.at(name).at(gene)}; };
  return {value("fit_alpha"), value("fit_beta") * value("fit_scaling"), value("fit_gamma"), value("fit_t_"),
          value("fit_scaling")};
}

}  // namespace velosplit
