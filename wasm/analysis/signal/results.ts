import type { GeneEvidence, Signal } from "../../core/direction.js";
import type { ArrowGrid } from "../../core/fit.js";

/** The adjusted p-value at or below which anything is called. */
export const significance = 0.05;

export function isCalled(adjustedP: number): boolean {
  // Per-gene p-values are 32-bit, and their 0.05 is a little higher.
  return adjustedP <= Math.fround(significance);
}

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

/** Velocity genes of the full fit that coherence says little about, since the halves mostly leave them out. */
export interface UnseenSpeed {
  /** Of the sum of the velocity genes' squared speeds. */
  share: number;
  /** The fastest first, as positions in the file: as many as hold nine tenths of that. */
  genes: Uint32Array;
}

/** Orders positions among the fitted genes: those beyond rest, then by rising p-value, then by falling speed. */
export function byEvidence(speed: Float32Array, evidence?: GeneEvidence): (a: number, b: number) => number {
  const isFlagged = (at: number): number => Number(isCalled(evidence?.adjustedP[at] ?? 1));
  const p = (at: number): number => evidence?.p[at] || 2;
  return (a, b) => isFlagged(b) - isFlagged(a) || p(a) - p(b) || speed[b] - speed[a] || a - b;
}

/** Below this, a rare gene's count in a cell is what single molecules and their bursts give. */
const fewestReadsPerMolecule = 4;

export function looksLikeReads({ rareGeneCount = 1 }: { rareGeneCount?: number }): boolean {
  return rareGeneCount >= fewestReadsPerMolecule;
}
