import type { PerLayer } from "../../model/layers.js";
import type { Dispersion } from "../../model/options.js";
import type { CellMap, Measure } from "../../pipeline/results.js";
import type { ArrowGrid, GeneShares, SeedPair, SplitDiagnostics, UnseenSpeed } from "../../runtime/core.js";

/** `cell`, `median` and `byGroup` are each the mean over seeds. */
export interface SeededMeasure extends Measure {
  seeds: Measure[];
}

export interface SeedAgreement {
  pairs: SeedPair[];
  pearson: { mean: number; significant: number };
  uncentred: { mean: number; significant: number };
}

export interface Coherence {
  replicate: SeededMeasure;
  shuffled: SeededMeasure;
  shuffledWithinGroups: SeededMeasure;
  /** For each seed, how many genes both halves used, and how many either did. */
  geneCounts: { both: number; either: number }[];
  /** Those that both halves used in at least one seed, by falling share of the mean cosine. */
  genes: GeneShares;
  seedAgreement: SeedAgreement;
}

/** One half of the first seed, under the first method. It has no grid if it has no velocity genes. */
export interface HalfField {
  map: CellMap;
  grid?: ArrowGrid;
}

export interface SplitCheck extends SplitDiagnostics {
  /** The one of the two correlations that suits the estimator. */
  correlation: Float32Array;
  medianCorrelation: number;
}

declare module "../../pipeline/results.js" {
  interface Findings {
    coherence: ByMethod<Coherence>;
    /** What a resting twin gives. */
    restingCoherence: ByMethod<Distribution>;
    /** Velocity genes of the full fit that coherence says little about, since the halves mostly leave them out. */
    unseenSpeed: ByMethod<UnseenSpeed>;
    otherDispersion?: { dispersion: Dispersion; coherence: ByMethod<Coherence> };
    /** For the fitted genes, in the first seed. */
    split?: PerLayer<SplitCheck>;
    halves?: HalfField[];
  }
}
