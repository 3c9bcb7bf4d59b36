// The types of wasm/bindings/selection.cpp. The headers in src/ document the fields.
import type { PackedCounts } from "./counts.js";
import type { BlockArguments, Graph, MethodOptions, Selection, Velocities } from "./fit.js";

export const featureNames = ["spliced", "unspliced", "r2"] as const;
export type GeneFeatures = Record<(typeof featureNames)[number], Float32Array>;

export interface Controls {
  sets: Uint32Array[];
  exact: number;
}

export interface SignalToRandom {
  score: number;
  difference: number;
  noise: number;
  beyondNoise: boolean;
}

export interface Chain {
  cells: Uint32Array;
  stationary: Float32Array;
  flow: Graph;
  effectiveCells: number;
}

export interface Enrichment {
  score: number;
  normalised: number;
  p: number;
  leading: number;
}

type SplicedBlock = [counts: PackedCounts, selection: Selection, depth: Float32Array, genes: Uint32Array];

export interface SelectionBindings {
  wilcoxonScores(...args: [...SplicedBlock, group: Uint32Array, groups: number]): Float32Array[];
  geneFeatures(...args: BlockArguments): GeneFeatures;
  matchedControls(features: GeneFeatures, informative: Uint32Array, seed: number, replicate: number): Controls;
  signalToRandom(informative: Float32Array, controlSets: Float32Array[]): SignalToRandom;
  withinNoise(a: SignalToRandom, b: SignalToRandom): boolean;
  anglesOf(cosines: Float32Array): Float32Array;
  localCoherence(velocity: Float32Array, neighbours: Graph): Float32Array;
  transitionMatrix(velocities: Velocities, neighbours: Graph, method: MethodOptions): Graph;
  chainAmong(transitions: Graph, cells: Uint32Array): Chain;
  laplacianScores(...args: [...SplicedBlock, chain: Chain]): Float32Array;
  enrich(weights: Float32Array, sets: Uint32Array[], seed: number): Enrichment[];
  adjustedP(p: Float64Array): Float64Array;
}
