import type { ArrowGrid, Boundary, Contrast, Signal } from "../../runtime/core.js";

/** Where a condition's walks end. Nodes are groups. */
export interface ConditionFate {
  group: number;
  /** For each of the condition's cells. */
  chance: Float32Array;
  /** The mean over its cells that are in no terminal state, and the same under its twins' velocities. */
  share: number;
  restingShare: number;
}

/** What one condition gives when it is analysed alone, with all of its cells and molecules. */
export interface ConditionFit {
  signal: Signal;
  flows: Boundary[];
  grid: ArrowGrid;
  support: Float32Array;
  terminals: number[];
  /** One for each of two or more terminal states, unless the walks do not reach them. */
  fates: ConditionFate[];
}

export interface Condition {
  name: string;
  perGroup: number[];
  samples: number;
  /** Absent if it could not be fitted, and `failure` then says why. */
  fit?: ConditionFit;
  failure?: string;
}

/** One boundary in the baseline, which is `first`, and in another condition. It points the way of a called flow. */
export interface ComparedFlow extends Contrast {
  condition: number;
  from: number;
  to: number;
}

/** How one condition was compared with the baseline. */
export interface ConditionComparison {
  resampled: "samples" | "cells";
  /** In each half that was refitted, on average. */
  matchedCells: number;
  /** The cells that were left out because samples were resampled and they have none. */
  withoutSample: number;
  failure?: string;
}

export interface Conditions {
  column: string;
  samplesColumn?: string;
  /** The baseline comes first. */
  each: Condition[];
  /** Each analysed cell's place in `each`; past the last for a cell with no condition. */
  ofCell: Uint32Array;
  /** For each condition but the baseline. */
  comparisons: ConditionComparison[];
  flows: ComparedFlow[];
}

declare module "../../pipeline/results.js" {
  interface Findings {
    /** Under the first method. */
    conditions?: Conditions;
  }
}
