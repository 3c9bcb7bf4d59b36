// From counts to a velocity field.
#include "tasks/fit.hpp"
#include "containers.hpp"
#include "preprocess/cell_filter.hpp"
#include "preprocess/umap.hpp"

namespace velosplit {
namespace {

void bind_preprocessing() {
  emscripten::register_optional<std::vector<Index>>();
  emscripten::register_optional<Half>();
  record<Split>("Split").field("seed", &Split::seed).field("replicate", &Split::replicate).field("size", &Split::size);
  record<Half>("Half").field("split", &Half::split).field("side", &Half::side);
  emscripten::register_optional<Twin>();
  record<RestingModel>("RestingModel")
      .field("geneOdds", &RestingModel::gene_odds)
      .field("cellOdds", &RestingModel::cell_odds)
      .field("correlation", &RestingModel::correlation);
  record<Twin>("Twin").field("seed", &Twin::seed).field("replicate", &Twin::replicate).field("model", &Twin::model);
  record<Selection>("Selection")
      .field("cells", &Selection::cells)
      .field("half", &Selection::half)
      .field("twin", &Selection::twin);
  record<Points>("Points").field("dimensions", &Points::dimensions).field("coordinates", &Points::coordinates);
  record<PreprocessOptions>("PreprocessOptions")
      .field("minSharedCounts", &PreprocessOptions::min_shared_counts)
      .field("topGenes", &PreprocessOptions::top_genes)
      .field("listedGenes", &PreprocessOptions::listed_genes)
      .field("components", &PreprocessOptions::components)
      .field("neighbours", &PreprocessOptions::neighbours)
      .field("onlyListed", &PreprocessOptions::only_listed)
      .field("batch", &PreprocessOptions::batch)
      .field("reduction", &PreprocessOptions::reduction);
  record<Batches>("Batches").field("ofCell", &Batches::of_cell).field("overlap", &Batches::overlap);
  record<Preprocessed>("Preprocessed")
      .field("filteredGenes", &Preprocessed::filtered_genes)
      .field("genes", &Preprocessed::genes)
      .field("depth", &Preprocessed::depth)
      .field("scores", &Preprocessed::scores)
      .field("neighbours", &Preprocessed::neighbours)
      .field("batches", &Preprocessed::batches);
  record<tasks::Prepared>("Prepared")
      .field("selection", &tasks::Prepared::selection)
      .field("preprocessed", &tasks::Prepared::preprocessed);
  function("sameLabelShare", &same_label_share);
  on_counts().function("preprocess", &tasks::preprocess);
  function("heldForCells", &held_for_cells);
  on_counts().function("heldForHalf", &tasks::held_for_half);
  emscripten::constant("largeDataCells", large_data_cells);
  on_counts().function("cellDepths", &cell_depths);
  function("deepEnough", &deep_enough);
  function("connectivities", &connectivities);
  function("leadingPlane", &leading_plane);
  function("umap", &umap);
}

EMSCRIPTEN_BINDINGS(fit) {
  bind_preprocessing();
  emscripten::register_optional<TrainingOptions>();
  record<TrainingOptions>("TrainingOptions")
      .field("published", &TrainingOptions::published)
      .field("seed", &TrainingOptions::seed)
      .field("time", &TrainingOptions::time)
      .field("extrinsic", &TrainingOptions::extrinsic);
  record<Training>("Training")
      .field("loss", &Training::loss)
      .field("cells", &Training::cells)
      .field("depthCorrelation", &Training::depth_correlation)
      .field("reversed", &Training::reversed);
  record<MethodOptions>("MethodOptions")
      .field("name", &MethodOptions::name)
      .field("minR2", &MethodOptions::min_r2)
      .field("training", &MethodOptions::training);
  record<Slopes>("Slopes")
      .field("alpha", &Slopes::alpha)
      .field("gamma", &Slopes::gamma)
      .field("r2", &Slopes::r2)
      .field("used", &Slopes::used)
      .field("parameters", &Slopes::parameters);
  record<Velocities>("Velocities")
      .field("genes", &Velocities::genes)
      .field("values", &Velocities::values)
      .field("ms", &Velocities::ms)
      .field("time", &Velocities::time)
      .field("parameters", &Velocities::parameters);
  record<KeptFit>("KeptFit")
      .field("slopes", &KeptFit::slopes)
      .field("speed", &KeptFit::speed)
      .field("velocities", &KeptFit::velocities)
      .field("training", &KeptFit::training);
  record<BlockLayers>("BlockLayers")
      .field("normalised", &BlockLayers::normalised)
      .field("logged", &BlockLayers::logged)
      .field("moments", &BlockLayers::moments)
      .field("residual", &BlockLayers::residual);
  on_counts().function(
      "keptFit", +[](const PackedCounts& counts, const tasks::Prepared& cells, const std::vector<Index>& genes,
                     const MethodOptions& method, const std::vector<Index>& root_region, bool with_velocities) {
        const auto watch = [](const std::vector<float>& loss) { emscripten::val::module_property("onLoss")(loss); };
        return kept_fit({Sample(counts, cells.selection), cells.preprocessed, genes, root_region, watch},
                        *make_method(method), with_velocities);
      });
  record<tasks::Directed>("Directed")
      .field("velocities", &tasks::Directed::velocities)
      .field("neighbours", &tasks::Directed::neighbours)
      .field("method", &tasks::Directed::method);
  on_counts().function("blockLayers", &tasks::block_layers);

  record<ArrowGrid>("ArrowGrid")
      .field("left", &ArrowGrid::left)
      .field("bottom", &ArrowGrid::bottom)
      .field("step", &ArrowGrid::step)
      .field("columns", &ArrowGrid::columns)
      .field("rows", &ArrowGrid::rows)
      .field("dx", &ArrowGrid::dx)
      .field("dy", &ArrowGrid::dy);
  record<Field>("Field")
      .field("genes", &Field::genes)
      .field("arrows", &Field::arrows)
      .field("grid", &Field::grid)
      .field("localCoherence", &Field::local_coherence)
      .field("rootRegion", &Field::root_region);
  function("field", &tasks::field);
  function("timedProduct", &tasks::timed_product);
  function("inferredRoot", &tasks::inferred_root);
  function("sharedTime", &tasks::shared_time);
}

}  // namespace
}  // namespace velosplit
