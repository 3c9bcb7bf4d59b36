// The types of wasm/bindings/coherence.cpp. The headers in src/ document the fields.
import type { PackedCounts, PerLayer, Sparse } from "./counts.js";
import type { BlockArguments, MethodOptions, Preprocessed, Selection, Split, Velocities } from "./fit.js";

export interface SplitDiagnostics {
  mean: Float32Array;
  zeroShare: Float32Array;
  rawCorrelation: Float32Array;
  residualCorrelation: Float32Array;
}

export interface CosineSums {
  firstSquares: Float32Array;
  secondSquares: Float32Array;
  matchedProducts: Float32Array;
  pairedProducts: Float32Array[];
  either: number;
  genes: Uint32Array;
  agreement: Float32Array;
  products: Float32Array;
}

export interface Compared {
  sums: CosineSums;
  halves: Velocities[];
}

export interface Cosines {
  cell: Float32Array;
  paired: Float32Array[];
  contribution: Float32Array;
}

export interface TestedCorrelation {
  value: number;
  log10P: number;
  significant: boolean;
}

export interface SeedPair {
  first: number;
  second: number;
  pearson: TestedCorrelation;
  uncentred: TestedCorrelation;
}

export interface CoherenceBindings {
  paperSizes(counts: PackedCounts, selection: Selection, genes: Uint32Array): PerLayer<Float32Array>;
  selectedCounts(counts: PackedCounts, selection: Selection, genes: Uint32Array): PerLayer<Sparse<Uint32Array>>;
  cellAwareSizes(...args: BlockArguments): PerLayer<Float32Array>;
  diagnoseSplit(...args: [...BlockArguments, split: Split]): PerLayer<SplitDiagnostics>;
  shuffledPairing(strata: Uint32Array, seed: number, replicate: number, number: number): Uint32Array;
  compareHalves(
    counts: PackedCounts,
    selection: Selection,
    split: Split,
    halves: Preprocessed[],
    genes: Uint32Array,
    method: MethodOptions,
    pairings: Uint32Array[],
    keptGenes: Uint32Array,
  ): Compared;
  cosineSums(first: Velocities, second: Velocities, cells: number, pairings: Uint32Array[]): CosineSums;
  cosines(blocks: CosineSums[], pairings: Uint32Array[]): Cosines;
  pearson(a: Float32Array, b: Float32Array): number;
  seedAgreement(coherenceBySeed: Float32Array[]): SeedPair[];
}
