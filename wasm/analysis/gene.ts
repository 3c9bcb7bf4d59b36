import { positionsWhere } from "../arrays.js";
import type { BinnedPortrait } from "../core/resampling.js";
import { wholeFit, wholeSample } from "./fit.js";
import { priority, type Run } from "./run.js";

/** One gene in every cell, under the first method. */
export interface GeneFit {
  gamma: number;
  ms: Float32Array;
  mu: Float32Array;
  velocity: Float32Array;
}

export interface GeneBootstrap {
  gammaLow: number;
  gammaHigh: number;
  /** A cell's 95% interval is its velocity plus or minus this. */
  margin: Float32Array;
}

/** By the gene's position in the file. */
export type Portraits = Record<number, BinnedPortrait>;

const mostPortraits = 50;

export async function fitGene(run: Run, gene: number): Promise<GeneFit> {
  const { preprocessed } = await wholeSample(run);
  const method = run.method(run.options.methods[0]);
  const { slopes, moments, velocity } = await run.task(
    priority.request,
    "fitLayers",
    run.selection,
    preprocessed,
    Uint32Array.of(gene),
    method,
  );
  return { gamma: slopes.gamma[0], ms: moments.spliced, mu: moments.unspliced, velocity };
}

export async function bootstrapGene(run: Run, gene: number): Promise<GeneBootstrap> {
  const { preprocessed } = await wholeSample(run);
  const { methods, seed, resamples } = run.options;
  const genes = Uint32Array.of(gene);
  const found = await run.task(
    priority.request,
    "bootstrap",
    run.selection,
    preprocessed,
    genes,
    run.method(methods[0]),
    { seed, resamples },
    true,
  );
  return { gammaLow: found.gammaLow[0], gammaHigh: found.gammaHigh[0], margin: found.margin };
}

/** Binned phase portraits of the velocity genes with the largest velocities. */
export async function binnedPortraits(run: Run): Promise<Portraits> {
  const { preprocessed } = await wholeSample(run);
  const [name] = run.options.methods;
  const { used, speed } = (await wholeFit(run, name)).slopes;
  const best = positionsWhere(used, Boolean)
    .sort((a, b) => speed[b] - speed[a] || a - b)
    .slice(0, mostPortraits);
  const genes = best.map((at) => preprocessed.genes[at]).sort();
  const { moments } = await run.task(
    priority.request,
    "fitLayers",
    run.selection,
    preprocessed,
    genes,
    run.method(name),
  );
  const cells = run.cells.index.length;
  const of = (values: Float32Array, at: number): Float32Array => values.subarray(at * cells, (at + 1) * cells);
  return Object.fromEntries(
    Array.from(genes, (gene, at) => [
      gene,
      run.core.binPortrait(of(moments.spliced, at), of(moments.unspliced, at), run.cells.group),
    ]),
  );
}
