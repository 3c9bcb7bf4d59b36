import { isCalled } from "../../pipeline/calls.js";
import type { ArrowGrid, GeneEvidence, Signal } from "../../runtime/core.js";

export interface RestingFields {
  /** The mean of the twins' velocities, and the method's own less that. */
  resting: ArrowGrid;
  excess: ArrowGrid;
  /** At each node of a grid, the share of the cells nearby whose group has a signal. */
  support: Float32Array;
}

export interface MethodSignal extends Signal {
  /** How many velocity genes were tested. */
  genes: number;
  /** Set if its genes agree by construction. The signal is then the part of this method's that lies along its arrows. */
  judgedBy?: string;
  /** Those with the largest excess, as positions in the file, and the same test without them. */
  topGenes: Uint32Array;
  withoutTopGenes: Signal;
  fields: RestingFields;
}

export interface GeneExcess extends GeneEvidence {
  /** Set if the cells have no groups. `group` is then a place among these, which are pseudotime's clusters too. */
  clusters?: string[];
}

/** Orders positions among the fitted genes: those beyond rest, then by rising p-value, then by falling speed. */
export function byEvidence(speed: Float32Array, evidence?: GeneEvidence): (a: number, b: number) => number {
  const isFlagged = (at: number): number => Number(isCalled(evidence?.adjustedP[at] ?? 1));
  const p = (at: number): number => evidence?.p[at] || 2;
  return (a, b) => isFlagged(b) - isFlagged(a) || p(a) - p(b) || speed[b] - speed[a] || a - b;
}

declare module "../../pipeline/results.js" {
  interface Findings {
    signal: ByMethod<MethodSignal>;
    /** Under the model of the gene table. Values follow `genes.fitted`, and are NaN except for velocity genes. */
    geneExcess?: GeneExcess;
  }
}
