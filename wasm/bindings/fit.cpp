// From counts to a velocity field. wasm/core/fit.ts has the matching types.
#include "velocity/fit.hpp"

#include "containers.hpp"
#include "embedding/umap.hpp"
#include "preprocess/cell_filter.hpp"
#include "pseudotime/root.hpp"
#include "stats/matrix.hpp"
#include "velocity/field.hpp"

namespace velosplit {
namespace {

using emscripten::function;
using emscripten::value_object;

void bind_preprocessing() {
  emscripten::register_optional<std::vector<Index>>();
  emscripten::register_optional<Half>();
  value_object<Split>("Split")
      .field("seed", &Split::seed)
      .field("replicate", &Split::replicate)
      .field("size", &Split::size);
  value_object<Half>("Half").field("split", &Half::split).field("side", &Half::side);
  emscripten::register_optional<Twin>();
  value_object<RestingModel>("RestingModel")
      .field("geneOdds", &RestingModel::gene_odds)
      .field("cellOdds", &RestingModel::cell_odds)
      .field("correlation", &RestingModel::correlation);
  value_object<Twin>("Twin")
      .field("seed", &Twin::seed)
      .field("replicate", &Twin::replicate)
      .field("model", &Twin::model);
  value_object<Selection>("Selection")
      .field("cells", &Selection::cells)
      .field("half", &Selection::half)
      .field("twin", &Selection::twin);
  value_object<Points>("Points").field("dimensions", &Points::dimensions).field("coordinates", &Points::coordinates);
  value_object<PreprocessOptions>("PreprocessOptions")
      .field("minSharedCounts", &PreprocessOptions::min_shared_counts)
      .field("topGenes", &PreprocessOptions::top_genes)
      .field("listedGenes", &PreprocessOptions::listed_genes)
      .field("components", &PreprocessOptions::components)
      .field("neighbours", &PreprocessOptions::neighbours)
      .field("onlyListed", &PreprocessOptions::only_listed)
      .field("batch", &PreprocessOptions::batch)
      .field("reduction", &PreprocessOptions::reduction);
  value_object<Batches>("Batches").field("ofCell", &Batches::of_cell).field("overlap", &Batches::overlap);
  value_object<Preprocessed>("Preprocessed")
      .field("filteredGenes", &Preprocessed::filtered_genes)
      .field("genes", &Preprocessed::genes)
      .field("depth", &Preprocessed::depth)
      .field("scores", &Preprocessed::scores)
      .field("neighbours", &Preprocessed::neighbours)
      .field("batches", &Preprocessed::batches);
  function("sameLabelShare", &same_label_share);
  function(
      "preprocess", +[](const PackedCounts& counts, const Selection& selection, const PreprocessOptions& options) {
        return preprocess(Sample(counts, selection), options);
      });
  function("heldForCells", &held_for_cells);
  function(
      "heldForHalf",
      +[](const PackedCounts& counts, const Selection& half, const Preprocessed& whole, Index neighbours) {
        return held_for_half(Sample(counts, {half.cells, {}}), whole, Sample(counts, half), neighbours);
      });
  emscripten::constant("largeDataCells", large_data_cells);
  function("cellDepths", &cell_depths);
  function("deepEnough", &deep_enough);
  function("connectivities", &connectivities);
  function("leadingPlane", &leading_plane);
  function("umap", &umap);
}

EMSCRIPTEN_BINDINGS(fit) {
  bind_preprocessing();
  emscripten::register_optional<TrainingOptions>();
  value_object<TrainingOptions>("TrainingOptions")
      .field("published", &TrainingOptions::published)
      .field("seed", &TrainingOptions::seed)
      .field("time", &TrainingOptions::time)
      .field("extrinsic", &TrainingOptions::extrinsic);
  value_object<Training>("Training")
      .field("loss", &Training::loss)
      .field("cells", &Training::cells)
      .field("depthCorrelation", &Training::depth_correlation)
      .field("reversed", &Training::reversed);
  value_object<MethodOptions>("MethodOptions")
      .field("name", &MethodOptions::name)
      .field("minR2", &MethodOptions::min_r2)
      .field("training", &MethodOptions::training);
  value_object<Slopes>("Slopes")
      .field("alpha", &Slopes::alpha)
      .field("gamma", &Slopes::gamma)
      .field("r2", &Slopes::r2)
      .field("used", &Slopes::used)
      .field("parameters", &Slopes::parameters);
  value_object<Velocities>("Velocities")
      .field("genes", &Velocities::genes)
      .field("values", &Velocities::values)
      .field("ms", &Velocities::ms)
      .field("time", &Velocities::time)
      .field("parameters", &Velocities::parameters);
  value_object<KeptFit>("KeptFit")
      .field("slopes", &KeptFit::slopes)
      .field("speed", &KeptFit::speed)
      .field("velocities", &KeptFit::velocities)
      .field("training", &KeptFit::training);
  value_object<BlockLayers>("BlockLayers")
      .field("normalised", &BlockLayers::normalised)
      .field("logged", &BlockLayers::logged)
      .field("moments", &BlockLayers::moments)
      .field("residual", &BlockLayers::residual);
  function(
      "keptFit", +[](const PackedCounts& counts, const Selection& selection, const Preprocessed& preprocessed,
                     const std::vector<Index>& genes, const MethodOptions& method,
                     const std::vector<Index>& root_region, bool with_velocities, const emscripten::val& watch) {
        return kept_fit({Sample(counts, selection), preprocessed, genes, root_region,
                         [&](const std::vector<float>& loss) { watch(loss); }},
                        *make_method(method), with_velocities);
      });
  function(
      "blockLayers", +[](const PackedCounts& counts, const Selection& selection, const Preprocessed& preprocessed,
                         const std::vector<Index>& genes, const std::vector<float>& gamma) {
        return block_layers(normalised_block(Sample(counts, selection), genes, preprocessed.depth),
                            preprocessed.neighbours, gamma);
      });

  value_object<ArrowGrid>("ArrowGrid")
      .field("left", &ArrowGrid::left)
      .field("bottom", &ArrowGrid::bottom)
      .field("step", &ArrowGrid::step)
      .field("columns", &ArrowGrid::columns)
      .field("rows", &ArrowGrid::rows)
      .field("dx", &ArrowGrid::dx)
      .field("dy", &ArrowGrid::dy);
  value_object<Field>("Field")
      .field("genes", &Field::genes)
      .field("arrows", &Field::arrows)
      .field("grid", &Field::grid)
      .field("localCoherence", &Field::local_coherence)
      .field("rootRegion", &Field::root_region);
  function(
      "field",
      +[](const Velocities& velocities, const Neighbours& neighbours, const Points& map, const MethodOptions& method,
          bool with_root) { return velocity_field(velocities, neighbours, map, *make_method(method), with_root); });
  function(
      "timedProduct", +[](Index repeats) {
        Matrix sum(256, 256);
        const Matrix left(256, 2000);
        const Matrix right(2000, 256);
        for (Index repeat = 0; repeat < repeats; ++repeat) add_product(sum, left, right);
        return 2.0 * repeats * left.rows() * left.columns() * right.columns();
      });
  function(
      "inferredRoot", +[](const Velocities& velocities, const Neighbours& neighbours, const MethodOptions& method) {
        return inferred_root_region(velocity_graph_of(velocities, neighbours, *make_method(method)));
      });
  function(
      "sharedTime", +[](const Velocities& velocities, const Neighbours& neighbours, const MethodOptions& method,
                        const std::vector<Index>& root_region) {
        return make_method(method)->shared_time(velocities, Smoother(neighbourhoods(neighbours)).weights(),
                                                root_region);
      });
}

}  // namespace
}  // namespace velosplit
