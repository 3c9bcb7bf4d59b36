// Cells are numbered by their place in `Findings.cells`, and nodes by their place in `Tree.names`.

import type { Method } from "../../model/options.js";
import type { RootRule, Trajectory } from "../../model/pseudotime-options.js";
import type { Measure } from "../../pipeline/results.js";
import type { EdgeCounts, EdgeDoubt, Guidance, RankAgreement } from "../../runtime/core.js";

export interface Root {
  rule: RootRule;
  /** Whether each refit found its own region, and did not take it from the full fit. */
  redone: boolean;
  /** The cell in the full fit, and the size of the region that it is the middle of. */
  cell: number;
  cells: number;
  /** The commonest group in that region, and its share of it. */
  group: number;
  share: number;
}

/** Why an inferred root does not say which end of the order comes first. */
export type RootDoubt =
  | "no signal"
  | "in a terminal state"
  | "cycle"
  | "flow against it"
  | "no flow along it"
  | "halves disagree"
  | "not tested";

/** Two orders, compared on the cells that have a time in both: `displacement` is the mean absolute change in normalised
 * rank, and `pairwise` the share of pairs of cells in the same order. */
export type Agreement = Omit<RankAgreement, "rank">;

export const measures = ["spearman", "displacement", "pairwise"] as const;
export type RankMeasure = (typeof measures)[number];

/** Each array has one value for each refit that succeeded. */
export interface Agreements extends Record<RankMeasure | "shared", Float32Array> {
  spearmanMedian: number;
  displacementMedian: number;
  pairwiseMedian: number;
}

/** How the order of some cells holds, when they are ranked among themselves. */
export interface Stability extends Agreements {
  rank: Float32Array;
  rankLow: Float32Array;
  rankHigh: Float32Array;
  /** How many refits gave each cell a rank. */
  held: Uint32Array;
}

/** A group, or the lineage that ends in it. Its per-cell arrays follow `cells`. */
export interface Part extends Stability {
  node: number;
  cells: Uint32Array;
  spreadMedian: number;
}

export interface FailedRefit {
  /** From 1. */
  number: number;
  drawn: number;
  failure: string;
}

export interface FittedRefit extends RankAgreement, Omit<FailedRefit, "failure"> {
  root: number;
  /** The root's normalised rank in the full fit, and whether it lies in a node that the full fit's root region lacks. */
  rootRank: number;
  rootMoved: boolean;
  /** Whether its Spearman correlation is negative. */
  reversed: boolean;
  end?: number;
  /** Of the neighbour graph, and the drawn cells that are not joined to the root. */
  components: number;
  unreachable: number;
  edges: { from: Uint32Array; to: Uint32Array };
  /** The tips of its tree that the full fit's lacks, and the other way round. */
  gained: number[];
  lost: number[];
  treeJaccard: number;
  cellTreeJaccard: number;
}

export type Refit = FailedRefit | FittedRefit;

/** How many refits each applies to. */
export interface Diagnostics {
  failed: number;
  disconnected: number;
  reversed: number;
  rootMoved: number;
  branchGained: number;
  branchLost: number;
}

export interface Lineage {
  /** From the root to the tip. */
  nodes: Uint32Array;
  /** With principal curves: each cell's time on this one, and the map's x and y at even steps through its cells. */
  time?: Float32Array;
  course?: [x: number, y: number][];
}

export interface Tree {
  /** The groups, or else clusters. */
  names: string[];
  clustered: boolean;
  /** Each cell's node; past the last for a cell with no group. */
  group: Uint32Array;
  /** The median place of each node's cells on the map. */
  places: [x: number, y: number][];
  /** The path to each tip. Only one that ends in a terminal state is a lineage of cell fate. */
  lineages: Lineage[];
  /** A report of format version 1 lacks these two. */
  guidance?: Guidance;
  doubts?: (EdgeDoubt & { from: number; to: number })[];
  edges: EdgeCounts;
  jaccard: Float32Array;
  jaccardMedian: number;
}

/** The edges themselves are part of the neighbour graph, so results leave them to `Dataset.cellEdges`. */
export interface CellTree {
  /** Of the full fit's edges, in ascending order. */
  frequency: Float32Array;
  jaccard: Float32Array;
  jaccardMedian: number;
}

export interface Pseudotime extends Stability {
  root: Root;
  /** False if the order may as well run the other way, or start elsewhere. `rootDoubt` then says why. */
  oriented: boolean;
  rootDoubt?: RootDoubt;
  end?: number;
  time: Float32Array;
  components: number;
  unreachable: number;
  /** The width of each cell's rank interval. */
  spread: Measure;
  refits: Refit[];
  diagnostics: Diagnostics;
  tree: Tree;
  // These three come once all refits are done.
  /** The Spearman correlation with each method's latent time. */
  ownTimes: Partial<Record<Method, number>>;
  cellTree?: CellTree;
  within?: { groups: Part[]; lineages: Part[] };
  /** With halves: the two of each split against each other. Unlike a half and the full fit, they share no noise. */
  betweenHalves?: Agreements;
}

export interface FractionRow extends Agreements {
  fraction: number;
  refits: number;
  treeJaccard: Float32Array;
  diagnostics: Diagnostics;
}

/** The measures are NaN if a fit failed. */
export interface ParameterRow extends Agreement {
  neighbours: number;
  components: number;
  treeJaccard: number;
  unreachable: number;
  failure?: string;
}

export interface TrajectoryComparison {
  fits: { trajectory: Trajectory; rank?: Float32Array; failure?: string }[];
  pairs: (Agreement & { first: Trajectory; second: Trajectory })[];
}

/** Each varies one thing, and they are never pooled. */
export interface Comparisons {
  fractions?: FractionRow[];
  parameters?: ParameterRow[];
  trajectories?: TrajectoryComparison;
}

declare module "../../pipeline/results.js" {
  interface Findings {
    pseudotime?: Pseudotime;
    /** Why there is no pseudotime, though one was asked for. */
    pseudotimeFailure?: string;
    /** For each method with a time of its own, as `Pseudotime.oriented`. */
    orientedTimes: ByMethod<boolean>;
    comparisons?: Comparisons;
  }
}
