// The types of wasm/bindings/fit.cpp. The headers in src/ document the fields.
import type { PackedCounts, PerLayer, Sparse } from "./counts.js";

export interface Split {
  seed: number;
  replicate: number;
  size: PerLayer<Float32Array>;
}

export interface Selection {
  cells: Uint32Array | undefined;
  half: { split: Split; side: number } | undefined;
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
}

export interface Preprocessed {
  filteredGenes: number;
  genes: Uint32Array;
  depth: PerLayer<Float32Array>;
  scores: Points;
  neighbours: Graph;
}

export interface MethodOptions {
  name: string;
  minR2: number;
}

export interface Slopes {
  gamma: Float32Array;
  r2: Float32Array;
  speed: Float32Array;
  used: Uint8Array;
}

export interface KeptFit {
  slopes: Slopes;
  ms: Float32Array;
  velocity: Float32Array;
}

export interface FitLayers {
  slopes: Slopes;
  normalised: PerLayer<Float32Array>;
  logged: Float32Array;
  moments: PerLayer<Float32Array>;
  velocity: Float32Array;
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
  preprocess(counts: PackedCounts, selection: Selection, options: PreprocessOptions): Preprocessed;
  connectivities(neighbours: Graph): Graph;
  leadingPlane(scores: Points): Points;
  umap(scores: Points, neighbours: Graph, seed: number): Points;
  keptFit(...args: [...BlockArguments, method: MethodOptions]): KeptFit;
  fitLayers(...args: [...BlockArguments, method: MethodOptions]): FitLayers;
  field(
    ms: Float32Array,
    velocity: Float32Array,
    neighbours: Graph,
    map: Points,
    method: MethodOptions,
    withRoot: boolean,
  ): Field;
}
