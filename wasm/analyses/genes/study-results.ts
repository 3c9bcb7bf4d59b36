// The study of one gene. Unlike an analysis's results it holds per-cell expression, so a report has only what it says of a whole group.
import type { Method } from "../../model/options.js";
import type { Design } from "../../pipeline/bootstrap.js";
import type { Curvature, CurvatureIntervals, GeneDynamics, Outline, Spread } from "../../runtime/core.js";

/** Cells that the user chose to leave out, as positions in the file. */
export interface ChosenCells {
  label: string;
  cells: ArrayLike<number>;
}

/** Beyond the options of an analysis, whose `at` names a group. */
export interface StudyRequest {
  /** Looks at one cell, by name or by position in the file, and not at a group. */
  cell?: string | number;
  withoutCells?: ChosenCells[];
  /** Which of the three approaches to take, and whether to test the gene against rest; by default all. */
  approaches?: ("curvature" | "bootstrap" | "sensitivity" | "rest")[];
}

/** Where the velocity is taken: at the mean smoothed state of these cells. */
export interface Place {
  kind: "group" | "cell";
  name: string;
  cells: number;
  /** True if it is the group where the gene moves fastest, because none was named. */
  chosenForSpeed: boolean;
  unspliced: number;
  spliced: number;
}

/** The dynamical model's fit, which shows how well kinetics describe the gene whatever the method. */
export interface FitQuality extends GeneDynamics {
  curve: Outline;
  /** Median residuals in equal stretches of time. */
  trend: { time: number; unspliced: number; spliced: number }[];
}

export interface CurvatureStudy extends Omit<Curvature, "influence" | "flags"> {
  flags: ("unconverged" | "boundary" | "flat" | "correlated")[];
  /** Absent if there is a flag. */
  intervals?: CurvatureIntervals;
}

export interface BootstrapStudy {
  design: Design;
  gamma: Spread;
  velocity: Spread;
  /** For each resample; NaN where it failed. */
  draws: { alpha: Float32Array; gamma: Float32Array; velocity: Float32Array };
  /** The first resamples' curves, for the dynamical model. */
  curves: Outline[];
  /** Each cell's own interval. They are pointwise: nothing corrects for looking at many. */
  low: Float32Array;
  high: Float32Array;
}

/** A refit on some of the cells, with the velocity that its slope gives at the unchanged state. */
export interface Subset {
  kind: "without group" | "only group" | "exploratory";
  label: string;
  cells: number;
  /** NaN if the refit failed. */
  gamma: number;
  velocity: number;
}

/** Not a confidence interval. */
export interface Sensitivity {
  /** Every subset that was tried. */
  subsets: Subset[];
  ranges: Record<Subset["kind"], Spread>;
  /** Positions in the file, most influential first. */
  influential: number[];
}

/** The gene's row of the test against resting twins, in the group with its strongest evidence unless one was named. */
export interface RestStudy {
  /** The default method stands in for a slow one, whose twins would need every gene fitted three times. */
  method: Method;
  group: string;
  excess: number;
  low: number;
  high: number;
  adjustedP: number;
  beyondRest: boolean;
}

/** Every velocity here is u - gamma s, in normalised counts per splicing time. Parts appear as they finish. */
export interface GeneStudy {
  gene: string;
  method: Method;
  used: boolean;
  alpha: number;
  gamma: number;
  place: Place;
  velocity: number;
  cells: { index: Uint32Array; ms: Float32Array; mu: Float32Array; velocity: Float32Array };
  /** Null if the gene has too few cells with both layers. */
  quality?: FitQuality | null;
  curvature?: CurvatureStudy;
  bootstrap?: BootstrapStudy;
  sensitivity?: Sensitivity;
  /** Null unless it is a velocity gene. */
  rest?: RestStudy | null;
  /** For a paper. It is there once the study is complete. */
  sentence?: string;
}
