#include "velocity/method.hpp"

#include "base/input_error.hpp"
#include "velocity/dynamical/dynamical.hpp"
#include "velocity/steady_state/steady_state.hpp"

namespace velosplit {

std::unique_ptr<Method> make_method(const MethodOptions& options) {
  if (options.name == "steady-state") return std::make_unique<SteadyState>(SteadyState::Order::first, options.min_r2);
  if (options.name == "stochastic") return std::make_unique<SteadyState>(SteadyState::Order::second, options.min_r2);
  if (options.name == "dynamical") return std::make_unique<Dynamical>(options.min_r2);
  throw InputError("There is no method named " + options.name + ".");
}

std::vector<Index> flagged(const GeneFlags& flags) {
  std::vector<Index> genes = sequence(0, static_cast<Index>(flags.size()));
  std::erase_if(genes, [&](Index gene) { return flags[gene] == 0; });
  return genes;
}

}  // namespace velosplit
