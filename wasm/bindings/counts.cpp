// Counts in and out.
#include <common/xxhash.h>

#include "containers.hpp"
#include "counts/packer.hpp"
#include "simulate/simulation.hpp"

namespace velosplit {
namespace {

using emscripten::class_;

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
  record<Sparse<Value>>(name)
      .field("width", &Sparse<Value>::width)
      .field("start", &Sparse<Value>::start)
      .field("index", &Sparse<Value>::index)
      .field("value", &Sparse<Value>::value);
}

void name_containers() {
  using emscripten::register_type;
  using std::vector;
  register_type<Bytes>("Uint8Array");
  register_type<Shelved>("Uint8Array");
  register_type<vector<Index>>("Uint32Array");
  register_type<vector<float>>("Float32Array");
  register_type<vector<double>>("Float64Array");
  register_type<vector<std::string>>("string[]");
  register_type<vector<vector<Index>>>("Uint32Array[]");
  register_type<vector<vector<float>>>("Float32Array[]");
  register_type<vector<vector<double>>>("Float64Array[]");
  register_type<vector<vector<vector<Index>>>>("Uint32Array[][]");
  register_type<Parameters>("Record<string, Float32Array>");
}

EMSCRIPTEN_BINDINGS(counts) {
  make_shelves_with(HostShelf::blank);
  name_containers();
  bind_sparse<float>("Graph");
  bind_sparse<double>("Stripe");
  bind_sparse<std::uint32_t>("GeneCounts");
  record_layers<double>("LayerNumbers");
  record_layers<std::vector<float>>("LayerValues");
  function("hashOf", +[](const Bytes& bytes) { return std::to_string(XXH64(bytes.data(), bytes.size(), 0)); });
  emscripten::constant("bandCells", band_cells);
  emscripten::constant("blockGenes", block_genes);

  class_<Packer>("Packer")
      .constructor<Index, Index>()
      .function(
          "addGenes", +[](Packer& packer, const std::string& layer, Index first,
                          const GeneCounts& block) { packer.add_genes(layer_named(layer), first, block); })
      .function("finish", &Packer::finish);

  RECORD(Description, cells, genes, totals, checksum);
  function("requireWhole", +[](const Shelved& file) { PackedCounts::require_whole(*file); });
  on_counts()
      .constructor<Shelved>()
      .function("describe", &describe)
      .function("annotations", &PackedCounts::annotations)
      .function(
          "read", +[](const PackedCounts& counts, const std::string& layer, const std::vector<Index>& genes) {
            return counts.read(layer_named(layer), genes);
          });

  RECORD(SimulationOptions, cells, genes, scenario, depth, size, seed, replicate, sample, donors);
  RECORD(SimulatedCells, time, fate, depth, donor, batch, condition);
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
