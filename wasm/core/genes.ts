// The types of wasm/bindings/genes.cpp. The headers in src/ document the fields.
import type { PackedCounts } from "./counts.js";
import type { MethodOptions, Parameters, Preprocessed, PreprocessOptions, Selection, Slopes } from "./fit.js";

export interface Resampling {
  seed: number;
  resamples: number;
  unit: Uint32Array;
  wholeUnits: boolean;
}

export interface BootstrapJob {
  genes: Uint32Array;
  gamma: Float32Array;
  used: Uint8Array;
  resampling: Resampling;
  group: Uint32Array;
  groups: number;
  watchedCells: number[];
}

export interface Refits {
  slopes: Slopes[];
  velocity: Float32Array[];
  tally: unknown;
}

export interface Spread {
  low: number;
  high: number;
  mean: number;
  deviation: number;
  /** The share of the successful refits that have the estimate's sign. */
  signKept: number;
  failed: number;
  /** With too few donors or usable refits, low and high are the extremes of the refits and not a 95% interval. */
  isRange: boolean;
}

export interface GeneIntervals {
  gamma: Spread;
  velocity: Float32Array;
  velocitySpread: Spread[];
  rising: number;
  falling: number;
  low: Float32Array;
  high: Float32Array;
}

export interface Rates {
  alpha: number;
  beta: number;
  gamma: number;
  switchTime: number;
  scaling: number;
}

export interface Outline {
  unspliced: Float32Array;
  spliced: Float32Array;
}

export interface GeneDynamics {
  rates: Rates;
  likelihood: number;
  lastGain: number;
  time: Float32Array;
  unsplicedResidual: Float32Array;
  splicedResidual: Float32Array;
}

export interface Curvature {
  alpha: number;
  gamma: number;
  logLikelihood: number;
  flags: ("unconverged" | "boundary" | "flat" | "correlated")[];
  covariance: Float64Array[];
  influence: Float32Array;
}

export interface NormalInterval {
  estimate: number;
  standardError: number;
  low: number;
  high: number;
}

export interface CurvatureIntervals {
  gamma: NormalInterval;
  fixedState: NormalInterval;
  withState: NormalInterval;
}

export interface BinnedPortrait {
  splicedStep: number;
  unsplicedStep: number;
  column: Uint32Array;
  row: Uint32Array;
  cells: Uint32Array;
  group: Uint32Array;
}

type OnCells = [counts: PackedCounts, cells: { selection: Selection; preprocessed: Preprocessed }];
type OnGene = [...OnCells, gene: number];

export interface GeneBindings {
  isRange(resampling: Resampling): boolean;
  timesDrawn(resampling: Resampling, resample: number): Float32Array;
  rangeOf(estimate: number, refits: ArrayLike<number>): Spread;
  refitOnGraph(...args: [...OnCells, method: MethodOptions, job: BootstrapJob, first: number, end: number]): Refits;
  preprocessResample(
    counts: PackedCounts,
    cells: Uint32Array,
    options: PreprocessOptions,
    resampling: Resampling,
    resample: number,
  ): Preprocessed | undefined;
  refitAfresh(
    counts: PackedCounts,
    cells: Uint32Array,
    whole: Preprocessed,
    method: MethodOptions,
    job: BootstrapJob,
    first: number,
    own: (Preprocessed | undefined)[],
  ): Refits;
  bootstrapIntervals(...args: [...OnCells, job: BootstrapJob, shares: Refits[], withCells: boolean]): GeneIntervals[];
  slopesOn(...args: [...OnGene, used: boolean, method: MethodOptions, subsets: Uint32Array[]]): Float32Array;
  leverageCandidates(...args: [...OnGene, gamma: number]): Uint32Array;
  geneDynamics(...args: OnGene): GeneDynamics | undefined;
  outline(rates: Rates): Outline;
  ratesIn(parameters: Parameters, gene: number): Rates;
  velocityAt(at: { beta: number; gamma: number; unspliced: number; spliced: number }): number;
  curvature(...args: [...OnGene, alpha: number, gamma: number]): Curvature;
  curvatureIntervals(...args: [...OnGene, curvature: Curvature, at: Uint32Array]): CurvatureIntervals;
  binPortrait(ms: Float32Array, mu: Float32Array, groups: Uint32Array): BinnedPortrait;
}
