// The types of wasm/bindings/pseudotime.cpp. The headers in src/ document the fields.
import type { PackedCounts } from "./counts.js";
import type { MethodOptions, Points, Preprocessed, Selection, Velocities } from "./fit.js";

export interface Nodes {
  ofCell: Uint32Array;
  count: number;
}

export interface Forest {
  held: Uint8Array;
  from: Uint32Array;
  to: Uint32Array;
}

export interface GroupTree {
  forest: Forest;
  node: Uint32Array;
  root: number;
  lineages: Uint32Array[];
}

/** Every edge that the full fit or a refit has. */
export interface EdgeCounts {
  from: Uint32Array;
  to: Uint32Array;
  inReference: Uint8Array;
  /** The refits that hold the edge, those that hold both its ends, and the first over the second. */
  fits: Uint32Array;
  of: Uint32Array;
  frequency: Float32Array;
}

export interface OrderingOptions {
  trajectory: string;
  nodes: Nodes;
  recluster: boolean;
  rootRegion: Uint32Array;
  inferRoot: boolean;
  endRegion: Uint32Array | undefined;
}

export interface Ordering {
  failure: string;
  trajectory: { time: Float32Array; lineages: Float32Array[]; end: number | undefined };
  root: number;
  components: number;
  unreachable: number;
  tree: GroupTree;
  cellForest: Forest;
}

/** Two orders, compared on the cells that have a time in both. */
export interface Agreement {
  shared: number;
  spearman: number;
  /** The mean absolute change in normalised rank. */
  displacement: number;
  /** The share of pairs of cells in the same order. */
  pairwise: number;
}

export interface RankAgreement extends Agreement {
  /** The second order's normalised ranks among the shared cells. */
  rank: Float32Array;
}

export interface RankIntervals {
  low: Float32Array;
  high: Float32Array;
  refits: Uint32Array;
}

export interface PseudotimeBindings {
  kMeans(scores: Points, clusters: number, seed: number): Nodes;
  edgeJaccard(a: Forest, b: Forest): number;
  countEdges(reference: Forest, refits: Forest[]): EdgeCounts;
  orderCells(
    preprocessed: Preprocessed,
    options: OrderingOptions,
    fitted: { velocities: Velocities; method: MethodOptions } | undefined,
  ): Ordering;
  subsample(cells: number, subsampling: { seed: number; refit: number; fraction: number }): Uint32Array;
  cellsAround(scores: Points, cell: number): Uint32Array;
  markerRegion(counts: PackedCounts, selection: Selection, preprocessed: Preprocessed, gene: number): Uint32Array;
  compareOrderings(reference: Float32Array, refit: Float32Array): RankAgreement;
  rankIntervals(ranks: Float32Array[], cells: number): RankIntervals;
  quantile(values: ArrayLike<number>, probability: number): number;
  quantilesByGroup(values: Float32Array, group: Uint32Array, groups: number, probabilities: number[]): Float32Array[];
  mean(values: ArrayLike<number>): number;
  meanByPosition(rows: Float32Array[]): Float32Array;
  normalisedRanks(values: Float32Array): Float32Array;
}
