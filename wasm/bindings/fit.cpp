// From counts to a velocity field. wasm/core/fit.ts has the matching types.
#include "velocity/fit.hpp"

#include "coherence/local.hpp"
#include "embedding/arrows.hpp"
#include "embedding/umap.hpp"
#include "pseudotime/root.hpp"
#include "vectors.hpp"
#include "velocity/velocity_graph.hpp"

namespace velosplit {
namespace {

using emscripten::function;
using emscripten::value_object;

template <auto Fit>
auto fit_block(const PackedCounts& counts, const Selection& selection, const Preprocessed& preprocessed,
               const std::vector<Index>& genes, const MethodOptions& method) {
  return Fit(normalised_block(Sample(counts, selection), genes, preprocessed.depth), preprocessed.neighbours,
             *make_method(method));
}

struct Field {
  Points arrows;
  ArrowGrid grid;
  std::vector<float> local_coherence;
  std::vector<Index> root_region;
};

Field field(const std::vector<float>& ms, const std::vector<float>& velocity, const Neighbours& neighbours,
            const Points& map, const MethodOptions& method, bool with_root) {
  const CellVectors vectors(velocity, neighbours.lists());
  const Graph graph =
      velocity_graph(CellVectors(ms, neighbours.lists()), vectors, neighbours, make_method(method)->compares_roots());
  const Points arrows = embedded_arrows(graph, map);
  return {arrows, arrow_grid(map, arrows), local_coherence(vectors, neighbours),
          with_root ? inferred_root_region(graph) : std::vector<Index>()};
}

void bind_preprocessing() {
  emscripten::register_optional<std::vector<Index>>();
  emscripten::register_optional<Half>();
  value_object<Split>("Split")
      .field("seed", &Split::seed)
      .field("replicate", &Split::replicate)
      .field("size", &Split::size);
  value_object<Half>("Half").field("split", &Half::split).field("side", &Half::side);
  value_object<Selection>("Selection").field("cells", &Selection::cells).field("half", &Selection::half);
  value_object<Points>("Points").field("dimensions", &Points::dimensions).field("coordinates", &Points::coordinates);
  value_object<PreprocessOptions>("PreprocessOptions")
      .field("minSharedCounts", &PreprocessOptions::min_shared_counts)
      .field("topGenes", &PreprocessOptions::top_genes)
      .field("listedGenes", &PreprocessOptions::listed_genes)
      .field("components", &PreprocessOptions::components)
      .field("neighbours", &PreprocessOptions::neighbours);
  value_object<Preprocessed>("Preprocessed")
      .field("filteredGenes", &Preprocessed::filtered_genes)
      .field("genes", &Preprocessed::genes)
      .field("depth", &Preprocessed::depth)
      .field("scores", &Preprocessed::scores)
      .field("neighbours", &Preprocessed::neighbours);
  function(
      "preprocess", +[](const PackedCounts& counts, const Selection& selection, const PreprocessOptions& options) {
        return preprocess(Sample(counts, selection), options);
      });
  function("connectivities", &connectivities);
  function("leadingPlane", &leading_plane);
  function("umap", &umap);
}

EMSCRIPTEN_BINDINGS(fit) {
  bind_preprocessing();
  value_object<MethodOptions>("MethodOptions")
      .field("name", &MethodOptions::name)
      .field("minR2", &MethodOptions::min_r2);
  value_object<Slopes>("Slopes")
      .field("gamma", &Slopes::gamma)
      .field("r2", &Slopes::r2)
      .field("speed", &Slopes::speed)
      .field("used", &Slopes::used);
  value_object<KeptFit>("KeptFit")
      .field("slopes", &KeptFit::slopes)
      .field("ms", &KeptFit::ms)
      .field("velocity", &KeptFit::velocity);
  value_object<FitLayers>("FitLayers")
      .field("slopes", &FitLayers::slopes)
      .field("normalised", &FitLayers::normalised)
      .field("logged", &FitLayers::logged)
      .field("moments", &FitLayers::moments)
      .field("velocity", &FitLayers::velocity);
  function("keptFit", &fit_block<kept_fit>);
  function("fitLayers", &fit_block<fit_layers>);

  value_object<ArrowGrid>("ArrowGrid")
      .field("left", &ArrowGrid::left)
      .field("bottom", &ArrowGrid::bottom)
      .field("step", &ArrowGrid::step)
      .field("columns", &ArrowGrid::columns)
      .field("rows", &ArrowGrid::rows)
      .field("dx", &ArrowGrid::dx)
      .field("dy", &ArrowGrid::dy);
  value_object<Field>("Field")
      .field("arrows", &Field::arrows)
      .field("grid", &Field::grid)
      .field("localCoherence", &Field::local_coherence)
      .field("rootRegion", &Field::root_region);
  function("field", &field);
}

}  // namespace
}  // namespace velosplit
