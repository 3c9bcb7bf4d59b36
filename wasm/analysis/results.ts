// Results are plain data, and safe to publish: they hold no expression, graph, depth, barcode or file name.

import type { SeedPair, SplitDiagnostics } from "../core/coherence.js";
import type { PerLayer } from "../core/counts.js";
import type { Boundary } from "../core/direction.js";
import type { ArrowGrid, Slopes } from "../core/fit.js";
import type { AmbiguousRule } from "../input/options.js";
import type { Balancing, Clock, OwnFitComparison, Samples, TestedLineage } from "./direction/results.js";
import type { Dispersion, Method, Options } from "./options.js";
import type { Comparisons, Pseudotime } from "./pseudotime/results.js";
import type { Angles, MethodSelection, OutsideSummary, Pathways } from "./selection/results.js";
import type { GeneExcess, MethodSignal, UnseenSpeed } from "./signal/results.js";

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

/** `cell`, `median` and `byGroup` are each the mean over seeds. */
export interface SeededMeasure extends Measure {
  seeds: Measure[];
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

/** The genes that both halves used in at least one seed, by falling share. */
export interface CoherenceGenes {
  gene: Uint32Array;
  /** The halves' correlation across cells, averaged over those seeds. */
  agreement: Float32Array;
  /** Of the mean cosine. The shares add up to 1; they are NaN if that cosine is not positive. */
  share: Float32Array;
  /** How many of the first genes make up half of the cosine. */
  carryingHalf: number;
}

export interface SeedAgreement {
  pairs: SeedPair[];
  pearson: { mean: number; significant: number };
  uncentred: { mean: number; significant: number };
}

export interface Coherence {
  replicate: SeededMeasure;
  shuffled: SeededMeasure;
  shuffledWithinGroups: SeededMeasure;
  /** For each seed, how many genes both halves used, and how many either did. */
  geneCounts: { both: number; either: number }[];
  genes: CoherenceGenes;
  seedAgreement: SeedAgreement;
}

/** One half of the first seed, under the first method. It has no grid if it has no velocity genes. */
export interface HalfField {
  map: CellMap;
  grid?: ArrowGrid;
}

export interface SplitCheck extends SplitDiagnostics {
  /** The one of the two correlations that suits the estimator. */
  correlation: Float32Array;
  medianCorrelation: number;
}

/** How a bootstrap drew its resamples. */
export interface Design {
  unit: "cells" | "strata" | "donors";
  /** The column of strata or donors, and how many it has. */
  column?: string;
  units: number;
  resamples: number;
  /** Whether each resample was preprocessed afresh. */
  redone: boolean;
  /** With too few donors or resamples, low and high are the extremes of the refits and not a 95% interval. */
  isRange: boolean;
}

export const intervalFields = [
  "gammaLow",
  "gammaHigh",
  /** How many refits gave no slope, or no velocity in the group. */
  "failed",
  /** The shares of cells whose velocity interval lies wholly above and below zero. */
  "rising",
  "falling",
  /** The mean of Mu - gamma Ms in one group, and the share of refits that keep its sign. */
  "group",
  "velocity",
  "velocityLow",
  "velocityHigh",
  "signKept",
  /** 1 where too few donors or usable refits leave only a range. */
  "isRange",
] as const;

/** For the first method that fits gene by gene. Values follow `Findings.genes.fitted`, and are NaN for a gene that is not done. */
export interface Intervals extends Record<(typeof intervalFields)[number], Float32Array> {
  design: Design;
  /** Medians over the velocity genes: the interval's width over the slope, and the share of cells with a clear sign. */
  medianRelativeWidth: number;
  medianSigned: number;
}

/** What was found for one set of cells. Parts appear as they finish. */
export interface Findings {
  /** Each analysed cell's position in the file, and its group. Cells that are left out are not among them. */
  cells: { index: Uint32Array; group: Uint32Array; perGroup: number[] };
  map?: CellMap;
  genes?: { filtered: number; fitted: Uint32Array; components: number };
  fits: Partial<Record<Method, Fit>>;
  /** Of a trained model's fit on whole counts: the mean loss in each hundredth of its schedule so far. */
  losses: Partial<Record<Method, Float32Array>>;
  /** The negative binomial size of every gene in the file. */
  sizes?: PerLayer<Float32Array>;
  coherence: ByMethod<Coherence>;
  /** What a resting twin gives. */
  restingCoherence: ByMethod<Distribution>;
  unseenSpeed: ByMethod<UnseenSpeed>;
  /** The typical count of a rare gene where it is seen: 1 for molecules, and more for reads. */
  rareGeneCount?: number;
  signal: ByMethod<MethodSignal>;
  /** For the method that gives the intervals. Values follow `genes.fitted`, and are NaN except for velocity genes. */
  geneExcess?: GeneExcess;
  otherDispersion?: { dispersion: Dispersion; coherence: ByMethod<Coherence> };
  /** For the fitted genes, in the first seed. */
  split?: PerLayer<SplitCheck>;
  halves?: HalfField[];
  intervals?: Intervals;
  /** Those checked whose likelihood gives their velocity the other sign, as positions in the file. */
  disputedGenes?: Uint32Array;
  pseudotime?: Pseudotime;
  /** Why there is no pseudotime, though one was asked for. */
  pseudotimeFailure?: string;
  /** For each method with a time of its own, as `Pseudotime.oriented`. */
  orientedTimes: ByMethod<boolean>;
  comparisons?: Comparisons;
  outside: ByMethod<OutsideSummary>;
  selection?: MethodSelection;
  angles?: Angles[];
  pathways?: Pathways;
  /** Under the first method. */
  flows?: Boundary[];
  /** The same boundaries, without the top genes of that method's signal. */
  flowsWithoutTopGenes?: Boundary[];
  clock?: Clock;
  lineage?: TestedLineage;
  samples?: Samples;
  balancing?: Balancing;
  ownFit?: OwnFitComparison;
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

export interface Results {
  version: string;
  options: Options;
  /** The built-in methods, and then the outside ones. */
  methods: string[];
  /** Set where two fits were scored with no counts at hand. There is then only their coherence. */
  fitsOnly?: true;
  /** Set for a report of format version 1, whose flows, root and scores were never tested against a resting twin. */
  withoutTwins?: true;
  input: Input;
  geneNames: string[];
  /** Entries of the gene list that the file does not have. */
  unmatchedGenes: string[];
  /** `codes` covers every cell of the file. */
  groups: { column?: string; names: string[]; codes: Uint32Array };
  /** How many of the input's cells are not analysed, for their group, for their depth, or by the subsample. */
  leftOut: { byGroup: number; shallow: number; undrawn: number };
  findings: Findings;
  without?: Without;
  complete: boolean;
}

export function noFindings(cells: Findings["cells"]): Findings {
  return {
    cells,
    fits: {},
    losses: {},
    coherence: {},
    restingCoherence: {},
    unseenSpeed: {},
    signal: {},
    orientedTimes: {},
    outside: {},
  };
}

/** What built-in and outside methods alike have of a fit on all counts. */
export function wholeFitOf(
  { fits, outside }: Findings,
  method: string,
): Partial<Pick<Fit, "usedGenes" | "grid" | "local">> | undefined {
  return outside[method] ?? fits[method as Method];
}
