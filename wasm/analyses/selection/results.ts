import type { Failure } from "../../pipeline/contenders.js";
import type { ByMethod, Measure } from "../../pipeline/results.js";
import type { GeneFeatures, SignalToRandom } from "../../runtime/core.js";

/** What a control gene is matched on. */
export const featureNames = ["spliced", "unspliced", "r2"] as const;

export interface Informative {
  /** Markers are chosen on the same data that they then judge. */
  source: "list" | "set" | "markers";
  genes: Uint32Array;
  unmatched: string[];
}

export interface Matching {
  informative: GeneFeatures;
  /** For each seed: both sets, one after the other. `exact` counts the controls from their informative gene's own bin. */
  controls: (GeneFeatures & { genes: Uint32Array; sets: Uint32Array[]; exact: number })[];
}

export interface MethodScore extends SignalToRandom {
  /** For each seed, the mean coherence over cells. That of the controls is the mean of the two sets. */
  means: Record<"informative" | "control", Float32Array>;
  /** For each seed and set, how many genes both halves used. */
  usedGenes: Record<"informative" | "control", number[]>;
}

export interface Verdict {
  /** Of the methods with a directed signal, the one with the highest score. */
  best: string;
  /** Those whose scores are within the noise of its score. */
  rivals: string[];
  /** Whether any method beats its controls by more than one set of them differs from another. */
  anyBeatsControls: boolean;
}

export interface MethodSelection {
  informative: Informative;
  matching: Matching;
  scores: ByMethod<MethodScore | Failure>;
  /** Absent until every method is done, and if none has both a score and a directed signal. */
  verdict?: Verdict;
}

/** Between two methods' velocities in each cell, in degrees, over the genes that both use. */
export interface Angles extends Measure {
  methods: [string, string];
  genes: number;
}

/** One method's gene scores, and the sets with 10 to 500 scored genes, by rising p. */
export interface Enriched {
  /** The fit that gave the transitions. */
  transitions: "informative" | "ordinary";
  cells: number;
  effectiveCells: number;
  /** Whether the walk reached its stationary distribution. Earlier reports do not say. */
  settled?: boolean;
  /** Smoothest first. */
  genes: Uint32Array;
  laplacian: Float32Array;
  /** Positions in `Pathways.sets`. */
  set: Uint32Array;
  size: Uint32Array;
  score: Float32Array;
  normalised: Float32Array;
  p: Float32Array;
  adjusted: Float32Array;
  /** The leading edge of set i is `leadingGenes` from `leadingStart[i]` up to `leadingStart[i + 1]`. */
  leadingStart: Uint32Array;
  leadingGenes: Uint32Array;
}

export interface Pathways {
  sets: { name: string; id: string; control?: "positive" | "negative" }[];
  byMethod: ByMethod<Enriched | Failure>;
}

export function unlessFailed<Value extends object>(found: Value | Failure | undefined): Value | undefined {
  return found && !("failure" in found) ? found : undefined;
}

declare module "../../pipeline/results.js" {
  interface Findings {
    selection?: MethodSelection;
    angles?: Angles[];
    pathways?: Pathways;
  }
}

export function leadingEdge({ leadingStart, leadingGenes }: Enriched, at: number, geneNames: string[]): string[] {
  return Array.from(leadingGenes.subarray(leadingStart[at], leadingStart[at + 1]), (gene) => geneNames[gene]);
}
