import type { Results } from "../../../wasm/analysis/results.js";
import { geneColumns } from "../../../wasm/io/tables.js";

/** One fitted gene, under the first method. Values not yet computed are NaN. */
export interface GeneRow {
  gene: number;
  name: string;
  used: boolean;
  speed: number;
  r2: number;
  gamma: number;
  gammaLow: number;
  gammaHigh: number;
  rising: number;
  falling: number;
  agreement: number;
  share: number;
}

/** Velocity genes first, each kind by falling speed. */
export function geneRows(results: Results): GeneRow[] {
  const columns = geneColumns(results);
  return Array.from(results.findings.genes?.fitted ?? [], (gene) => ({
    gene,
    name: results.geneNames[gene],
    used: columns.velocity_gene[gene] === 1,
    speed: columns.speed[gene],
    r2: columns.r2[gene],
    gamma: columns.gamma[gene],
    gammaLow: columns.gamma_low[gene],
    gammaHigh: columns.gamma_high[gene],
    rising: columns.rising[gene],
    falling: columns.falling[gene],
    agreement: columns.agreement[gene],
    share: columns.cosine_share[gene],
  })).sort((a, b) => Number(b.used) - Number(a.used) || b.speed - a.speed);
}

/** With few resamples the ends of a percentile interval are too uncertain to promise 95%. */
export function intervalName(resamples: number): string {
  return resamples < 100 ? "rough interval" : "95% interval";
}
