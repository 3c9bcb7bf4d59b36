import type { Band } from "../../runtime/core.js";

export const forecastAxes = ["depth", "cells"] as const;
export type ForecastAxis = (typeof forecastAxes)[number];

/** What a share of the molecules or cells gave, or what twice as many would. */
export interface ForecastPoint {
  share: number;
  coherence: Band;
  restingCoherence: Band;
  signal: Band;
}

/** For all cells, or for one group. */
export interface Outlook extends Record<ForecastAxis, ForecastPoint[]> {
  /** What two replicates would give if each had all of the depth, where the halves have half. */
  fullDepthCoherence: Band;
}

export interface Forecast extends Outlook {
  groups: Outlook[];
  /** Set if the halves lack most of what the full fit rests on. Full depth can then give far more than is forecast. */
  missesGenes: boolean;
}

declare module "../../pipeline/results.js" {
  interface Findings {
    /** For the built-in methods. Points run from the smallest share up, and the last is extrapolated. */
    forecast?: ByMethod<Forecast>;
  }
}
