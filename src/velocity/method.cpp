#include "velocity/method.hpp"

#include "base/input_error.hpp"
#include "velocity/dynamical/dynamical.hpp"
#include "velocity/sctour/sctour.hpp"
#include "velocity/steady_state/steady_state.hpp"
#include "velocity/unitvelo/unitvelo.hpp"
#include "velocity/velovi/velovi.hpp"

namespace velosplit {

BlockFit GeneMethod::fit_sample(const FitInput& input) const {
  return fit(normalised_block(input.sample, input.genes, input.preprocessed.depth),
             Draw(neighbourhoods(input.preprocessed.neighbours)), nullptr);
}

std::unique_ptr<Method> make_method(const MethodOptions& options) {
  const TrainingOptions training = options.training.value_or(TrainingOptions());
  if (options.name == "unitvelo") return std::make_unique<UniTVelo>(options.min_r2, training);
  if (options.name == "velovi") return std::make_unique<VeloVI>(VeloVI::Input::rescaled, options.min_r2, training);
  if (options.name == "velovi-raw") return std::make_unique<VeloVI>(VeloVI::Input::raw, options.min_r2, training);
  if (options.name == "sctour") return std::make_unique<ScTour>(training);
  return make_gene_method(options);
}

std::unique_ptr<GeneMethod> make_gene_method(const MethodOptions& options) {
  if (options.name == "steady-state") return std::make_unique<SteadyState>(SteadyState::Order::first, options.min_r2);
  if (options.name == "stochastic") return std::make_unique<SteadyState>(SteadyState::Order::second, options.min_r2);
  if (options.name == "dynamical") return std::make_unique<Dynamical>(options.min_r2);
  throw InputError("No method named " + options.name + " fits single genes.");
}

std::vector<Index> flagged(const GeneFlags& flags) {
  std::vector<Index> genes = sequence(0, static_cast<Index>(flags.size()));
  std::erase_if(genes, [&](Index gene) { return flags[gene] == 0; });
  return genes;
}

}  // namespace velosplit
