// Samples appear here by their places in their column. Their names often come from files, which a report never names.
import type { Options } from "../../model/options.js";
import type { GeneRule } from "../../model/selection-options.js";
import type { ByMethod, Distribution, Measure } from "../../pipeline/results.js";
import type { Boundary, Flow, SignTally } from "../../runtime/core.js";

export const perturbations = [
  "halves",
  "cells",
  "sample alone",
  "sample left out",
  "settings",
  "methods",
  "lineage alone",
] as const;
export type Perturbation = (typeof perturbations)[number];

export interface LineageFit {
  label: string;
  sample?: number;
  /** For each boundary. They are positive along the lineage, and NaN where the fit has no such boundary. */
  flows: Flow[];
  failure?: string;
}

export interface LineageColumn {
  perturbation: Perturbation;
  fits: LineageFit[];
  /** For each boundary. */
  tallies: SignTally[];
}

export interface TestedLineage {
  /** In the order claimed. `stepsOf` gives its boundaries. */
  groups: number[];
  full: Flow[];
  /** Those that have finished, in the order of `perturbations`. */
  columns: LineageColumn[];
}

/** Each boundary's two groups. A group that is named again starts a branch or, at the end, closes a loop. */
export function stepsOf<Group>(lineage: Group[]): [from: Group, to: Group][] {
  return lineage.slice(1).flatMap((to, at) => {
    const startsBranch = lineage.indexOf(to) <= at && at + 2 < lineage.length;
    return startsBranch ? [] : [[lineage[at], to] as [Group, Group]];
  });
}

export interface MethodClock {
  /** Between time points, each from the earlier to the later. Absent for an outside method with no fit of a twin. */
  flows?: Boundary[];
  /** Cross-boundary direction correctness on the map: from each time point to the next, the mean, and that at rest. */
  correctness: { steps: Float32Array; mean: number; restingMean: number };
  /** Of the method's own time, if it has one, with the clock. */
  timeSpearman?: number;
}

export interface Clock {
  column: string;
  /** Earliest first, and the analysed cells of each. */
  points: string[];
  cells: number[];
  /** If so, pseudotime and latent time start at the earliest point because they were told to. */
  setsRoot: boolean;
  pseudotimeSpearman?: number;
  methods: ByMethod<MethodClock>;
}

export interface Samples {
  column: string;
  /** For each sample: its analysed cells, and the mean share of their neighbours that are of the same sample. */
  cells: number[];
  sameSample: Float32Array;
  /** Over all cells, and if the samples were mixed at random. */
  sameSampleMean: number;
  sameSampleExpected: number;
  /** `byGroup` is by sample here. */
  coherence: ByMethod<Distribution>;
}

export interface Balancing {
  column: string;
  /** The share of cells that take neighbours from another batch. */
  balanced: number;
  /** Of the pairs of batches, those in which neither has half of its cells in states of the other. */
  pairs: number;
  apart: number;
}

export interface OwnFitComparison {
  /** Between its velocities and the first method's, with a gene that one does not use as zero there. */
  cosine: Measure;
  rule: GeneRule;
  genes: { both: number; either: number };
  /** What it supplied, and which of those the options have since changed. */
  settings: Partial<Omit<Options, "genes">> & { genes: number };
  changed: string[];
  /** Settings of its own that velosplit cannot follow. */
  notes: string[];
}

declare module "../../pipeline/results.js" {
  interface Findings {
    /** Under the first method. A flow is called exactly if the size of its `net` is above its `null`. */
    flows?: Boundary[];
    /** The same boundaries, without the top genes of that method's signal. */
    flowsWithoutTopGenes?: Boundary[];
    /** The same boundaries, under each of the other methods that was tested against twins. */
    otherFlows?: ByMethod<Boundary[]>;
    clock?: Clock;
    lineage?: TestedLineage;
    samples?: Samples;
    balancing?: Balancing;
    ownFit?: OwnFitComparison;
  }
}
