// The types of wasm/bindings/direction.cpp. The headers in src/ document the fields.
import type { PackedCounts, PerLayer } from "./counts.js";
import type {
  ArrowGrid,
  BlockArguments,
  Graph,
  MethodOptions,
  Points,
  RestingModel,
  Selection,
  Velocities,
} from "./fit.js";

export interface Excess {
  genes: Uint32Array;
  ms: Float32Array;
  velocity: Float32Array;
  resting: Float32Array;
  judged: { ms: Float32Array; velocity: Float32Array };
}

export interface Signal {
  /** 1 is no signal. NaN with too few velocity genes. */
  ratio: number;
  /** Of no signal anywhere: neither over all cells nor in any group. */
  p: number;
  groups: { ratio: number; p: number; adjustedP: number }[];
}

export interface Flow {
  /** Of the excess over the resting twins, and of the method's own velocities; each from -1 to 1. */
  net: number;
  raw: number;
  p: number;
  adjustedP: number;
  /** The flow is called exactly if the size of `net` is above this. */
  null: number;
}

export interface Boundary extends Flow {
  from: number;
  to: number;
  cells: number;
}

export interface FlowOptions {
  seed: number;
  signalP: number;
}

export interface Sloped {
  selection: Selection;
  depth: PerLayer<Float32Array>;
  gamma: Float32Array;
}

export interface GroupExcess {
  excess: number;
  error: number;
}

export const evidenceFields = ["group", "excess", "low", "high", "p", "adjustedP"] as const;
export type GeneEvidence = Record<(typeof evidenceFields)[number], Float32Array>;

type Grouped = [neighbours: Graph, group: Uint32Array, groups: number];

export interface DirectionBindings {
  restingOdds(counts: PackedCounts, selection: Selection): RestingModel;
  labelCorrelations(...args: BlockArguments): Float32Array;
  rareGeneCount(counts: PackedCounts, selection: Selection): number;
  excessOver(fit: Velocities, twins: Velocities[], method: MethodOptions): Excess;
  topGenes(excess: Excess): Uint32Array;
  withoutGenes(excess: Excess, genes: Uint32Array): Excess;
  restingArrows(excess: Excess, neighbours: Graph, map: Points, method: MethodOptions, ofExcess: boolean): Points;
  meanSquares(values: Float32Array, rows: number): Float32Array;
  arrowGrid(map: Points, arrows: Points): ArrowGrid;
  directedSignal(...args: [excess: Excess, ...Grouped, seed: number]): Signal;
  boundaryFlows(...args: [excess: Excess, ...Grouped, options: FlowOptions]): Boundary[];
  flowsAlong(excess: Excess, neighbours: Graph, rank: Float32Array, parts: number, options: FlowOptions): Flow[];
  directionCorrectness(...args: [arrows: Points, map: Points, ...Grouped]): Float32Array;
  groupExcess(
    ...args: [counts: PackedCounts, genes: Uint32Array, own: Sloped, twins: Sloped[], ...Grouped]
  ): GroupExcess[][];
  geneEvidence(genes: GroupExcess[][], candidates: Uint32Array, signal: Signal): GeneEvidence;
}
