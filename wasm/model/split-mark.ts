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
export type GeneSubset = "informative" | (typeof controlSets)[number];

/** Of a seed's split, or with `twin` of that twin's first split. */
export function halfPath(replicate: number, side: number, subset?: GeneSubset, twin?: number): string {
  const folder = twin === undefined ? `seed-${replicate + 1}` : `twin-${twin + 1}`;
  return `${folder}/${subset ? `${subset}/` : ""}half-${side + 1}.h5ad`;
}

export function wholePath(subset?: GeneSubset, twin?: number): string {
  return `${twin === undefined ? "whole" : `twin-${twin + 1}`}/${subset ?? "counts"}.h5ad`;
}
