import type { PerLayer } from "../../model/layers.js";
import type { Measure } from "../../pipeline/results.js";
import type { Boundary, Signal } from "../../runtime/core.js";

export interface Calls {
  signal: Signal;
  flows: Boundary[];
}

/** What excluding genes changed, under the first method. */
export interface Exclusion {
  /** Positions in the file, and those of them that were velocity genes. */
  genes: Uint32Array;
  velocityGenes: Uint32Array;
  unmatched: string[];
  /** Of the analysed cells' molecules, to a tenth of a percent. */
  share: PerLayer<number>;
  /** Between each cell's velocities with and without them. Absent for vast data. */
  cosine?: Measure;
  /** Absent unless the directed signal is tested. */
  calls?: { before: Calls; after: Calls };
}

declare module "../../pipeline/results.js" {
  interface Findings {
    exclusion?: Exclusion;
  }
}
