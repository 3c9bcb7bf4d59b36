/** The entry of uns that says which half a file is. Most programs keep it, so a fit can be checked against it. */
export const splitKey = "velosplit_split";

export interface SplitMark {
  checksum: string;
  seed: number;
  dispersion: string;
  /** Within the folder that `split` wrote. */
  path: string;
}

export const controlSets = ["control-1", "control-2"] as const;
export type Subset = "informative" | (typeof controlSets)[number];

export function halfPath(replicate: number, side: number, subset?: Subset): string {
  return `seed-${replicate + 1}/${subset ? `${subset}/` : ""}half-${side + 1}.h5ad`;
}

export function wholePath(subset?: Subset): string {
  return `whole/${subset ?? "counts"}.h5ad`;
}
