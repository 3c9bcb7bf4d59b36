// All that the page may import.

export type { Watching } from "./analyses/analyze.js";
export type { CellValues, FieldKind, GeneQuantity, Region } from "./analyses/colouring.js";
export { likelyConditionColumns, usableAsConditions } from "./analyses/conditions/design.js";
export { comparedRows } from "./analyses/conditions/tables.js";
export { directedFlows } from "./analyses/direction/tables.js";
export type { Portraits } from "./analyses/genes/portraits.js";
export type { Studies } from "./analyses/genes/shared-studies.js";
export type {
  BootstrapStudy,
  ChosenCells,
  CurvatureStudy,
  FitQuality,
  GeneStudy,
  Sensitivity,
  Subset,
} from "./analyses/genes/study-results.js";
export * from "./analyses/list.js";
export {
  type Contents,
  type Coordinator,
  type FromCoordinator,
  type Libraries,
  libraryNames,
  type ToCoordinator,
  type Updates,
  type WorkerStart,
} from "./hosts/browser/protocol.js";
export type { Experiment, ExperimentPlan } from "./lessons/experiment.js";
export { joined, picked, positionsIn, positionsWhere, range } from "./model/arrays.js";
export { fromBase64 } from "./model/base64.js";
export { drawnEntry, drawnGroups, drawnName, otherCellsName } from "./model/drawn-groups.js";
export { InputError, listed, type Remedy, received, type SampleMatch } from "./model/errors.js";
export { excludes, presetGenes, presetNames } from "./model/excluded-genes.js";
export { parseGeneList } from "./model/gene-list.js";
export { cellsPerGroup, named, namesIn, ungroupedName } from "./model/groups.js";
export { type Layer, layers, type PerLayer } from "./model/layers.js";
export { geneMethod, geneMethods, isTrained, methodLabel, referenceMethod, traits } from "./model/method-traits.js";
export { needsFates, needsSignal } from "./model/needs.js";
export { type OptionSpec, withDefaults } from "./model/option-table.js";
export {
  type Dispersion,
  dispersions,
  fitOptionTable,
  type Method,
  type Options,
  optionsNaming,
  optionTable,
  type ViewName,
  viewNames,
} from "./model/options.js";
export { type Comparison, rootOptionTable, type Trajectory } from "./model/pseudotime-options.js";
export { orientations, type ReadOptions, readOptionTable } from "./model/read-options.js";
export type { Attached, InputFile, Recipe, Source, SourcePart } from "./model/recipe.js";
export {
  type GeneRule,
  hasInformative,
  informativeOptionTable,
  usualMarkers,
  withoutGeneSets,
} from "./model/selection-options.js";
export { type SimulationOptions, simulationOptions, simulationOptionTable } from "./model/simulation-options.js";
export { halfPath } from "./model/split-mark.js";
export { counted, inWords, percent, pText, withoutFlags } from "./model/words.js";
export { analysisFiles } from "./outputs/files.js";
export { type About, type Report, type StoredReport, storedIn } from "./outputs/report/format.js";
export { aboutOf, aboutOptionTable, reportHtml, singleFileName } from "./outputs/report/html.js";
export { publishable } from "./outputs/report/private.js";
export { storedOptions, storedReading, storedRecipe } from "./outputs/report/recipe.js";
export { referencesOf } from "./outputs/report/references.js";
export type { Verification } from "./outputs/report/verify.js";
export { withOnlyViews } from "./outputs/report/views.js";
export { methodsParagraph, reportContents } from "./outputs/report/words.js";
export { cellMeasures, geneColumns } from "./outputs/tables.js";
export { isCalled, isClear, significance } from "./pipeline/calls.js";
export { restrictedMap } from "./pipeline/map.js";
export {
  type CellMap,
  type Distribution,
  type Findings,
  type Fit,
  hasFigures,
  holdsView,
  type OutsideSummary,
  type Results,
  type Without,
  wholeFitOf,
} from "./pipeline/results.js";
export { likelyTimeColumns } from "./pipeline/time-points.js";
export { fewUnsplicedSentence, lossesInWords, setAsideSentence } from "./pipeline/words.js";
export { ambiguousWords, joinSentence, readingNotes } from "./read/account.js";
export type { Reading, SampleReading } from "./read/reading.js";
export type { ArrowGrid, EdgeCounts, GeneShares, GeneTests, Outline } from "./runtime/core.js";
export type { Progress } from "./runtime/progress.js";
export { type Columns, columnsOf, csv } from "./write/csv.js";
