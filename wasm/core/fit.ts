// The types of wasm/bindings/fit.cpp. The headers in src/ document the fields.
import type { PackedCounts, PerLayer, Sparse } from "./counts.js";

export interface Split {
  seed: number;
  replicate: number;
  size: PerLayer<Float32Array>;
}

export interface RestingModel {
  geneOdds: Float32Array;
  cellOdds: Float32Array;
  correlation: Float32Array;
}

export interface Twin {
  seed: number;
  replicate: number;
  model: RestingModel;
}

export interface Selection {
  cells: Uint32Array | undefined;
  half: { split: Split; side: number } | undefined;
  twin: Twin | undefined;
}

export interface Points {
  dimensions: number;
  coordinates: Float32Array;
}

export type Graph = Sparse<Float32Array>;

export interface PreprocessOptions {
  minSharedCounts: number;
  topGenes: number;
  listedGenes: Uint32Array | undefined;
  components: number;
  neighbours: number;
  onlyListed: boolean;
  batch: Uint32Array;
  reduction: Points;
}

export interface Preprocessed {
  filteredGenes: number;
  genes: Uint32Array;
  depth: PerLayer<Float32Array>;
  scores: Points;
  neighbours: Graph;
  batches: { ofCell: Uint32Array; overlap: Float32Array[] };
}

export interface MethodOptions {
  name: string;
  minR2: number;
  training: TrainingOptions | undefined;
}

export interface TrainingOptions {
  published: boolean;
  seed: number;
  time: string;
  extrinsic: boolean;
}

export interface Training {
  loss: Float32Array;
  cells: Partial<Record<"time" | "intrinsic" | "extrinsic", Float32Array>>;
  depthCorrelation: number;
  reversed: boolean;
}

/** A method's own per-gene values, under scVelo's names. */
export type Parameters = Record<string, Float32Array>;

export interface Slopes {
  /** The unspliced level at steady state, and the ratio u / s there: both rates are over the splicing rate. */
  alpha: Float32Array;
  gamma: Float32Array;
  r2: Float32Array;
  used: Uint8Array;
  parameters: Parameters;
}

export interface Velocities {
  genes: Uint32Array;
  values: Float32Array;
  ms: Float32Array;
  time: Float32Array;
  parameters: Parameters;
}

export interface KeptFit {
  slopes: Slopes;
  speed: Float32Array;
  velocities: Velocities;
  training: Training;
}

export interface BlockLayers {
  normalised: PerLayer<Float32Array>;
  logged: Float32Array;
  moments: PerLayer<Float32Array>;
  residual: Float32Array;
}

export interface ArrowGrid {
  left: number;
  bottom: number;
  step: number;
  columns: number;
  rows: number;
  dx: Float32Array;
  dy: Float32Array;
}

export interface Field {
  genes: Uint32Array;
  arrows: Points;
  grid: ArrowGrid;
  localCoherence: Float32Array;
  /** Empty unless asked for. */
  rootRegion: Uint32Array;
}

export type BlockArguments = [
  counts: PackedCounts,
  selection: Selection,
  preprocessed: Preprocessed,
  genes: Uint32Array,
];

export interface FitBindings {
  largeDataCells: number;
  cellDepths(counts: PackedCounts): PerLayer<Float32Array>;
  deepEnough(depth: PerLayer<Float32Array>, leastShare: number): Uint32Array;
  preprocess(counts: PackedCounts, selection: Selection, options: PreprocessOptions): Preprocessed;
  heldForCells(whole: Preprocessed, cells: Uint32Array, neighbours: number): Preprocessed;
  heldForHalf(counts: PackedCounts, half: Selection, whole: Preprocessed, neighbours: number): Preprocessed;
  connectivities(neighbours: Graph): Graph;
  leadingPlane(scores: Points): Points;
  umap(scores: Points, neighbours: Graph, seed: number): Points;
  keptFit(
    ...args: [
      ...BlockArguments,
      method: MethodOptions,
      rootRegion: Uint32Array,
      withVelocities: boolean,
      watch: (loss: Float32Array) => void,
    ]
  ): KeptFit;
  inferredRoot(velocities: Velocities, neighbours: Graph, method: MethodOptions): Uint32Array;
  /** Multiplies matrices, and returns the number of operations. */
  timedProduct(repeats: number): number;
  blockLayers(...args: [...BlockArguments, gamma: Float32Array]): BlockLayers;
  field(velocities: Velocities, neighbours: Graph, map: Points, method: MethodOptions, withRoot: boolean): Field;
  sameLabelShare(neighbours: Graph, label: Uint32Array): Float32Array;
  sharedTime(velocities: Velocities, neighbours: Graph, method: MethodOptions, rootRegion: Uint32Array): Float32Array;
}
