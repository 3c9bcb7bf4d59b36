// Results are plain data, and safe to publish: they hold no expression, graph, depth, barcode or file name.

import type { ReadingRecord } from "../model/annotations.js";
import type { PerLayer } from "../model/layers.js";
import type { Method, Options, ViewName } from "../model/options.js";
import type { AmbiguousRule } from "../model/read-options.js";
import type { GeneRule } from "../model/selection-options.js";
import type { ArrowGrid, Slopes } from "../runtime/core.js";

export const boxProbabilities = [0.05, 0.25, 0.5, 0.75, 0.95];

/** By the name of a built-in or outside method. */
export type ByMethod<Value> = Partial<Record<string, Value>>;

/** A per-cell measure, summarised. */
export interface Distribution {
  median: number;
  /** For each group, the quantiles at `boxProbabilities`; NaN if the group has no values. */
  byGroup: Float32Array[];
}

export interface Measure extends Distribution {
  cell: Float32Array;
}

export interface CellMap {
  name: string;
  /** x and y, cell after cell. */
  coordinates: Float32Array;
}

/** One method's fit on whole counts. Per-gene values follow `Findings.genes.fitted`. */
export interface Fit extends Slopes {
  /** The root mean square of Mu - gamma Ms over cells. */
  speed: Float32Array;
  usedGenes: number;
  grid: ArrowGrid;
  local: Measure;
  /** From 0 at the root to 1, if the method has a time. */
  latentTime?: Float32Array;
  /** veloVI: log10 of the variance, over posterior samples, of the correlation with their mean. */
  intrinsic?: Measure;
  extrinsic?: Measure;
  /** scTour: its learnt time's correlation with the detected genes, and whether that time was turned round. */
  orientation?: { depthCorrelation: number; reversed: boolean };
}

/** An outside method's field is there only if it was also fitted on all counts. */
export interface OutsideSummary {
  /** Those that chose its files' genes. */
  rules: GeneRule[];
  /** The most analysed cells that one of its fits lacks. */
  lackingCells: number;
  usedGenes?: number;
  grid?: ArrowGrid;
  local?: Measure;
}

/** What was found for one set of cells. Parts appear as they finish, and each analysis declares its own beside these. */
export interface Findings {
  /** Each analysed cell's position in the file, and its group. Cells that are left out are not among them. */
  cells: {
    index: Uint32Array;
    group: Uint32Array;
    perGroup: number[];
    /** The groups with too few cells to have figures of their own, or a place in a tree or a flow. */
    setAside?: number[];
  };
  map?: CellMap;
  genes?: { filtered: number; fitted: Uint32Array; components: number };
  fits: Partial<Record<Method, Fit>>;
  /** Of a trained model's fit on whole counts: the mean loss in each hundredth of its schedule so far. */
  losses: Partial<Record<Method, Float32Array>>;
  /** The negative binomial size of every gene in the file. */
  sizes?: PerLayer<Float32Array>;
  /** The typical count of a rare gene where it is seen: 1 for molecules, and more for reads. */
  rareGeneCount?: number;
  outside: ByMethod<OutsideSummary>;
}

/** The analysis with some groups left out, and how it compares with the full one on the cells that remain. */
export interface Without {
  findings: Findings;
  velocityCosine: Partial<Record<Method, Measure>>;
  pseudotimeSpearman?: number;
}

export interface Input {
  cells: number;
  genes: number;
  totals: PerLayer<number>;
  checksum: string;
  simulated: boolean;
  /** Where the samples' ambiguous counts went, and whether estimated counts were rounded. */
  ambiguous: AmbiguousRule[];
  rounded: boolean;
  /** A reduction that the user supplied, which every half and resample shares. */
  reduction?: string;
}

/** The cells that a group or a sample lost for having too few molecules. */
export interface Loss {
  isSample: boolean;
  code: number;
  name: string;
  lost: number;
  of: number;
}

export interface Results {
  version: string;
  options: Options;
  /** The built-in methods, and then the outside ones. */
  methods: string[];
  /** Set where two fits were scored with no counts at hand. There is then only their coherence. */
  fitsOnly?: true;
  /** Set for a report of format version 1, whose flows, root and scores were never tested against a resting twin. */
  withoutTwins?: true;
  /** Set for a report that holds only what these views show. */
  views?: ViewName[];
  /** Set while the page has not yet asked for the diagnostics. */
  lacksDiagnostics?: true;
  input: Input;
  /** What reading left out before `input`, if anything. */
  reading?: ReadingRecord;
  geneNames: string[];
  /** Where the genes are named by their ids, and their symbols are known. */
  geneSymbols?: string[];
  /** Entries of the gene list that the file does not have. */
  unmatchedGenes: string[];
  /** `codes` covers every cell of the file. `drawn` has the groups that were drawn on a map, after seeing the data. */
  groups: { column?: string; names: string[]; codes: Uint32Array; drawn?: number[] };
  /** How many of the input's cells are not analysed, for their group, for their depth, or by the subsample. */
  leftOut: {
    byGroup: number;
    shallow: number;
    undrawn: number;
    /** Those that the map has no place for. */
    unplaced?: number;
    shallowFrom?: Loss[];
  };
  findings: Findings;
  without?: Without;
  complete: boolean;
}

/** What built-in and outside methods alike have of a fit on all counts. */
export function wholeFitOf(
  { fits, outside }: Findings,
  method: string,
): Partial<Pick<Fit, "usedGenes" | "grid" | "local">> | undefined {
  return outside[method] ?? fits[method as Method];
}

export function holdsView({ views }: Results, view: ViewName): boolean {
  return views?.includes(view) ?? true;
}

/** Whether a group has enough analysed cells for figures of its own. */
export function hasFigures({ perGroup, setAside }: Findings["cells"], group: number): boolean {
  return perGroup[group] > 0 && !setAside?.includes(group);
}
