import type { GeneTests, LayerCurves } from "../../runtime/core.js";

export interface TrendCurves {
  /** Positions in the file, ascending. The curves' rows follow them. */
  genes: Uint32Array;
  /** One for each terminal state, named by its node of the tree; or else one of all cells, with no node. */
  lineages: (LayerCurves & { node?: number })[];
}

export interface Trends extends GeneTests {
  /** As `Pseudotime.oriented`. */
  oriented: boolean;
  /** The cells that are not joined to the root, and take no part. */
  unreachable: number;
  /** Set if the tree's nodes are not the groups. */
  clusters?: string[];
  /** Of the leading genes, the leading drivers and the picked genes. */
  curves: TrendCurves;
}

/** How many genes the heat map has, and how many of each fate's drivers have a curve in a report. */
export const mappedGenes = 40;
export const listedDrivers = 10;

declare module "../../pipeline/results.js" {
  interface Findings {
    trends?: Trends;
  }
}
