// The types of wasm/bindings/pseudotime.cpp. The headers in src/ document the fields.
import type { PackedCounts } from "./counts.js";
import type { Preprocessed, PreprocessOptions } from "./fit.js";

export interface Ordering {
  time: Float32Array;
  root: number;
  unreachable: number;
  failure: string;
}

export interface RankAgreement {
  spearman: number;
  displacement: number;
  rank: Float32Array;
}

export interface RankIntervals {
  low: Float32Array;
  high: Float32Array;
  refits: Uint32Array;
}

export interface PseudotimeBindings {
  orderCells(preprocessed: Preprocessed, rootRegion: Uint32Array): Ordering;
  orderSubsample(
    counts: PackedCounts,
    cells: Uint32Array,
    options: PreprocessOptions,
    rootRegion: Uint32Array,
    subsampling: { seed: number; refit: number; fraction: number },
  ): Ordering;
  compareOrderings(reference: Float32Array, refit: Float32Array): RankAgreement;
  rankIntervals(ranks: Float32Array[], cells: number): RankIntervals;
  quantile(values: ArrayLike<number>, probability: number): number;
  quantilesByGroup(values: Float32Array, group: Uint32Array, groups: number, probabilities: number[]): Float32Array[];
  mean(values: ArrayLike<number>): number;
  meanByPosition(rows: Float32Array[]): Float32Array;
  normalisedRanks(values: Float32Array): Float32Array;
}
