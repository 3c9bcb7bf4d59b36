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
  RECORD(Split, seed, replicate, size);
  RECORD(Half, split, side);
  emscripten::register_optional<Twin>();
  RECORD(RestingModel, gene_odds, cell_odds, correlation);
  RECORD(Twin, seed, replicate, model);
  emscripten::register_optional<Thinning>();
  RECORD(Thinning, split, times);
  emscripten::register_optional<Dilution>();
  RECORD(Dilution, seed, replicate, kept);
  RECORD(Selection, cells, half, twin, thinned, diluted, excluded_genes);
  RECORD(Points, dimensions, coordinates);
  RECORD(PreprocessOptions, min_shared_counts, top_genes, listed_genes, components, neighbours, only_listed, batch,
         reduction);
  RECORD(Batches, of_cell, overlap);
  RECORD(Preprocessed, filtered_genes, genes, depth, scores, neighbours, batches);
  using tasks::Prepared;
  RECORD(Prepared, selection, preprocessed);
  function("sameLabelShare", &same_label_share);
  on_counts().function("preprocess", &tasks::preprocess);
  function("heldForCells", &held_for_cells);
  on_counts().function("heldForHalf", &tasks::held_for_half);
  emscripten::constant("largeDataCells", large_data_cells);
  emscripten::constant("vastDataCells", vast_data_cells);
  on_counts().function("cellDepths", &cell_depths);
  function("deepEnough", &deep_enough);
  function("connectivities", &connectivities);
  function("leadingPlane", &leading_plane);
  function("umap", &umap);
}

EMSCRIPTEN_BINDINGS(fit) {
  bind_preprocessing();
  emscripten::register_optional<TrainingOptions>();
  RECORD(TrainingOptions, published, seed, time, extrinsic);
  RECORD(Training, loss, cells, depth_correlation, reversed);
  RECORD(MethodOptions, name, min_r2, training);
  RECORD(Slopes, alpha, gamma, r2, used, parameters);
  RECORD(Velocities, genes, values, ms, time, parameters);
  RECORD(KeptFit, slopes, speed, velocities, training);
  RECORD(BlockLayers, normalised, logged, moments, residual);
  on_counts().function(
      "keptFit", +[](const PackedCounts& counts, const tasks::Prepared& cells, const std::vector<Index>& genes,
                     const MethodOptions& method, const std::vector<Index>& root_region) {
        const auto watch = [](const std::vector<float>& loss) { emscripten::val::module_property("onLoss")(loss); };
        return kept_fit({Sample(counts, cells.selection), cells.preprocessed, genes, root_region, watch},
                        *make_method(method));
      });
  on_counts().function("keptFits", &tasks::kept_fits);
  using tasks::Directed;
  RECORD(Directed, velocities, neighbours, method);
  on_counts().function("blockLayers", &tasks::block_layers);

  RECORD(ArrowGrid, left, bottom, step, columns, rows, dx, dy);
  RECORD(Field, genes, arrows, grid, local_coherence, root_region);
  function("field", &tasks::field);
  function("timedProduct", &tasks::timed_product);
  function("inferredRoot", &tasks::inferred_root);
  function("sharedTime", &tasks::shared_time);
}

}  // namespace
}  // namespace velosplit
