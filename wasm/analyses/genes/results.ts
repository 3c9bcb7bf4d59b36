import type { Design } from "../../pipeline/bootstrap.js";

export const intervalFields = [
  "gammaLow",
  "gammaHigh",
  /** How many refits gave no slope, or no velocity in the group. */
  "failed",
  /** The shares of cells whose velocity interval lies wholly above and below zero. */
  "rising",
  "falling",
  /** The mean of Mu - gamma Ms in one group, and the share of refits that keep its sign. */
  "group",
  "velocity",
  "velocityLow",
  "velocityHigh",
  "signKept",
  /** 1 where too few donors or usable refits leave only a range. */
  "isRange",
] as const;

/** Under the model of the gene table. Values follow `Findings.genes.fitted`, and are NaN for a gene that is not done. */
export interface Intervals extends Record<(typeof intervalFields)[number], Float32Array> {
  design: Design;
  /** Medians over the velocity genes: the interval's width over the slope, and the share of cells with a clear sign. */
  medianRelativeWidth: number;
  medianSigned: number;
}

declare module "../../pipeline/results.js" {
  interface Findings {
    intervals?: Intervals;
    /** Those checked whose likelihood gives their velocity the other sign, as positions in the file. */
    disputedGenes?: Uint32Array;
  }
}
