// Cells are numbered by their place in `Findings.cells`, and nodes by their place in `nodeNames`.
import { isCalled } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import type { GeneTests, Ranges } from "../../runtime/core.js";

export const refitKinds = ["halves", "subsamples"] as const;
export type RefitKind = (typeof refitKinds)[number];

/** A terminal state, or another node where the walks collect. */
export interface End extends Record<RefitKind, number> {
  node: number;
  /** Whether walks collect there in the full fit, and at rest. `halves` and `subsamples` count the refits where they do. */
  collects: boolean;
  collectsAtRest: boolean;
  /** The nodes with a called flow into it, and out of it. */
  inflow: number[];
  outflow: number[];
}

/** The chance of one fate, with its lowest and highest value in each kind of refit. */
export interface Chances extends Record<RefitKind, Ranges> {
  chance: Float32Array;
  /** If every neighbour were as likely a step as the next. */
  graph: Float32Array;
}

export interface Fate extends Chances {
  node: number;
  /** The mean over each node's cells. */
  byNode: Chances;
  /** How many of each node's cells are committed to it. */
  committed: number[];
}

/** A committed cell’s fate is twice as likely as all others together. */
export const commitment = 2 / 3;

/** A cell that no subsample drew is judged by the halves. */
export function isCommitted({ chance, halves, subsamples }: Chances, cell: number): boolean {
  return chance[cell] >= commitment && halves.low[cell] >= commitment && !(subsamples.low[cell] < commitment);
}

export interface Fates {
  /** Set if the nodes are not the groups. */
  clusters?: string[];
  /** Each cell's node; past the last for a cell with no group. */
  ofCell: Uint32Array;
  isDirected: boolean;
  terminals: number[];
  ends: End[];
  /** One for each terminal state, unless `failure` says why there are none. */
  fates: Fate[];
  failure?: string;
  /** Those that succeeded, and how many did not. */
  refits: Record<RefitKind | "failed", number>;
  /** The share of a cell's walks that end otherwise than on the graph alone, as a mean over the cells that are not terminal. */
  added: number;
  /** For each node, how many called flows leave it. */
  outflows: number[];
  /** The terminal states that no chain of boundaries joins to the first. */
  apart: number[];
}

export function nodeNames({ groups, findings }: Results): string[] {
  return findings.fates?.clusters ?? groups.names;
}

/** The places of the called genes with a positive effect, the largest first. */
export function leadingGenes({ genes, effect, adjustedP }: GeneTests): number[] {
  return [...genes.keys()]
    .filter((at) => isCalled(adjustedP[at]) && effect[at] > 0)
    .sort((a, b) => effect[b] - effect[a]);
}

/** Whether each gene of the file has a velocity beyond rest. It has no answer unless it is a velocity gene. */
export function beyondRest({ findings: { genes, geneExcess } }: Results): Map<number, boolean> {
  const tested = [...(geneExcess?.adjustedP.entries() ?? [])].filter(([, p]) => !Number.isNaN(p));
  return new Map(tested.map(([at, p]) => [genes?.fitted[at] ?? -1, isCalled(p)]));
}

declare module "../../pipeline/results.js" {
  interface Findings {
    /** Under the first method. */
    fates?: Fates;
    /** For each of two or more fates. */
    drivers?: GeneTests[];
  }
}
