// How the view names the analysis's choices and measures.
import type { Options, RankMeasure, Trajectory, Tree } from "../../../wasm/api.js";
import { percent } from "../../format.js";

export const measureWords: Record<RankMeasure, { name: string; axis: string; best: number; scale: string }> = {
  spearman: {
    name: "Spearman correlation",
    axis: "Spearman correlation with the full fit",
    best: 1,
    scale: "1 is the same order, 0 an unrelated one, and −1 its reverse.",
  },
  displacement: {
    name: "Displacement",
    axis: "Mean change in normalised rank",
    best: 0,
    scale: "0 is the same order; a random order gives about 0.33.",
  },
  pairwise: {
    name: "Pairwise agreement",
    axis: "Share of cell pairs in the same order",
    best: 1,
    scale: "1 is the same order; a random order gives about 0.5.",
  },
};

export const trajectoryMethods: Record<Trajectory, string> = {
  diffusion: "Pseudotime is the distance from the root cell in ten diffusion components of the neighbour graph.",
  tree: "Each cell is projected onto the nearest edge of the tree that meets its own group, and its pseudotime is the length along the tree from the root’s group.",
  curves:
    "A principal curve is fitted to the cells of each lineage of the tree. Pseudotime is the length along it, averaged over the lineages that hold the cell.",
  velocity:
    "Pseudotime is the distance from the root cell less the distance from an end cell, in ten diffusion components of the velocity graph.",
};

/** Completes "50 refits on…". */
export function drawnWords({ perturbation, fraction }: Options): string {
  return {
    subsample: `${percent(fraction)} of the cells`,
    bootstrap: "bootstrap draws of the cells",
    donors: "draws of whole donors",
    halves: "halves of the counts",
  }[perturbation];
}

export function perturbationMethod({ perturbation, fraction, donors }: Options): string {
  return {
    subsample: `Each refit draws ${percent(fraction)} of the cells without replacement.`,
    bootstrap:
      "Each refit draws as many cells as there are, with replacement. A cell drawn twice counts once, and neighbourhoods shrink to cover the same ground.",
    donors: `Each refit draws the values of “${donors}” with replacement and takes all their cells, once each. A draw of every donor is replaced.`,
    halves:
      "Each refit has every cell, with one half of its molecules. That shows how far the order is measurement noise.",
  }[perturbation];
}

export function nodeNoun({ clustered }: Tree): string {
  return clustered ? "cluster" : "group";
}
