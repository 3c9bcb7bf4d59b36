// Fates, drivers and trends.
#include "tasks/fates.hpp"
#include "containers.hpp"
#include "fates/absorption.hpp"
#include "fates/ends.hpp"
#include "fates/gene_tests.hpp"
#include "stats/summary.hpp"

namespace velosplit {

EMSCRIPTEN_BINDINGS(fates) {
  function("restingTransitions", &tasks::resting_transitions);
  function("evenTransitions", &tasks::even_transitions);
  function("absorptionChances", &absorption_chances);
  function("endsOfWalks", &ends_of_walks);
  function("byNearestCentre", &by_nearest_centre);
  function("meansByGroup", &means_by_group);
  RECORD(Ranges, low, high);
  function("rangesByPosition", &ranges_by_position);

  using tasks::Counted;
  RECORD(Counted, selection, depth);
  RECORD(Association, z, correlation, molecules);
  on_counts().function("association", &tasks::association);
  function("powersOfRank", &powers_of_rank);
  RECORD(GeneTests, genes, effect, p, adjusted_p, top_share, usual_share, usual_called);
  function("trendTests", &trend_tests);
  function("driverTests", &driver_tests);
  RECORD(Curves, mean, error);
  record_layers<Curves>("LayerCurves");
  on_counts().function("trendCurves", &tasks::trend_curves);
}

}  // namespace velosplit
