// Counts in and out. wasm/core/counts.ts has the matching types.
#include "containers.hpp"
#include "counts/packer.hpp"
#include "simulate/simulation.hpp"

namespace velosplit {
namespace {

using emscripten::class_;
using emscripten::value_object;

struct Description {
  Index cells = 0;
  Index genes = 0;
  PerLayer<double> totals;
  std::string checksum;
};

Description describe(const PackedCounts& counts) {
  const CountsHeader& header = counts.header();
  const auto& [spliced, unspliced] = header.digest;
  return {header.cells,
          header.genes,
          {static_cast<double>(spliced.molecules), static_cast<double>(unspliced.molecules)},
          header.checksum()};
}

Layer layer_named(const std::string& name) {
  return name == name_of(Layer::spliced) ? Layer::spliced : Layer::unspliced;
}

template <typename Value>
void bind_sparse(const char* name) {
  value_object<Sparse<Value>>(name)
      .field("width", &Sparse<Value>::width)
      .field("start", &Sparse<Value>::start)
      .field("index", &Sparse<Value>::index)
      .field("value", &Sparse<Value>::value);
}

template <typename Value>
void bind_layers(const char* name) {
  value_object<PerLayer<Value>>(name)
      .field("spliced", &PerLayer<Value>::spliced)
      .field("unspliced", &PerLayer<Value>::unspliced);
}

EMSCRIPTEN_BINDINGS(counts) {
  bind_sparse<float>("Graph");
  bind_sparse<double>("Stripe");
  bind_sparse<std::uint32_t>("GeneCounts");
  bind_layers<double>("LayerNumbers");
  bind_layers<std::vector<float>>("LayerValues");
  emscripten::constant("bandCells", band_cells);
  emscripten::constant("blockGenes", block_genes);

  class_<Packer>("Packer")
      .constructor<Index, Index>()
      .function(
          "addGenes", +[](Packer& packer, const std::string& layer, Index first,
                          const Sparse<double>& block) { packer.add_genes(layer_named(layer), first, block); })
      .function("finish", &Packer::finish);

  value_object<Description>("Description")
      .field("cells", &Description::cells)
      .field("genes", &Description::genes)
      .field("totals", &Description::totals)
      .field("checksum", &Description::checksum);
  class_<PackedCounts>("PackedCounts")
      .constructor<Bytes>()
      .function("describe", &describe)
      .function("annotations", &PackedCounts::annotations)
      .function(
          "read", +[](const PackedCounts& counts, const std::string& layer, const std::vector<Index>& genes) {
            return counts.read(layer_named(layer), genes);
          });

  value_object<SimulationOptions>("SimulationOptions")
      .field("cells", &SimulationOptions::cells)
      .field("genes", &SimulationOptions::genes)
      .field("scenario", &SimulationOptions::scenario)
      .field("depth", &SimulationOptions::depth)
      .field("size", &SimulationOptions::size)
      .field("seed", &SimulationOptions::seed)
      .field("replicate", &SimulationOptions::replicate)
      .field("sample", &SimulationOptions::sample)
      .field("donors", &SimulationOptions::donors);
  value_object<SimulatedCells>("SimulatedCells")
      .field("time", &SimulatedCells::time)
      .field("fate", &SimulatedCells::fate)
      .field("depth", &SimulatedCells::depth)
      .field("donor", &SimulatedCells::donor)
      .field("batch", &SimulatedCells::batch);
  emscripten::constant("branchTime", Simulation::branch_time);
  class_<Simulation>("Simulation")
      .constructor<SimulationOptions>()
      .function("cells", &Simulation::cells)
      .function("slopes", &Simulation::slopes)
      .function("dynamic", &Simulation::dynamic)
      .function("velocity", &Simulation::velocity)
      .function(
          "counts", +[](const Simulation& simulation, const std::string& layer, Index first, Index end) {
            return simulation.counts(layer_named(layer), first, end);
          });
}

}  // namespace
}  // namespace velosplit
