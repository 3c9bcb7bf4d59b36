// The perturbations: which cells and molecules a refit sees.
import { positionsWhere } from "../model/arrays.js";
import { InputError } from "../model/errors.js";
import { pseudotimeOptionTable } from "../model/pseudotime-options.js";
import type { PreprocessOptions } from "../runtime/core.js";
import { designOf } from "./bootstrap.js";
import { halfOf, type Run } from "./run.js";
import { preprocessedWith, type Sample } from "./samples.js";

export interface Draw {
  sample: Sample;
  /** Its positions among the analysed cells, each once. */
  cells: Uint32Array;
  /** Whether its preprocessing is cached. */
  keep: boolean;
}

/** Up to this many cells over all refits, their preprocessing is kept, so that another root or method is quick. */
const mostKeptCells = 300_000;
const mostRefits = (pseudotimeOptionTable.refits as { max: number }).max;

export function allCells(run: Run): Uint32Array {
  return run.cells.index.map((_, cell) => cell);
}

function keepsPreprocessing({ cells, options }: Run): boolean {
  return cells.index.length * options.refits <= mostKeptCells;
}

/** Some of the cells, preprocessed anew. */
export function ofCells({ whole }: Run, cells: Uint32Array, changes: Partial<PreprocessOptions> = {}): Draw {
  const sample = { ...preprocessedWith(whole, changes), cells: cells.map((cell) => whole.cells[cell]) };
  return { sample, cells, keep: false };
}

function forRefit(run: Run, cells: Uint32Array, keep: boolean, neighbours = run.options.neighbours): Draw {
  const { sample } = ofCells(run, cells, { neighbours });
  return { sample: run.options.holdPreprocessing ? { ...sample, heldTo: run.whole } : sample, cells, keep };
}

export function subsampleOf(run: Run, refit: number, fraction: number): Draw {
  const { seed } = run.options;
  const cells = run.core.subsample(run.cells.index.length, { seed, refit, fraction });
  const keep = fraction === run.options.fraction && keepsPreprocessing(run);
  return forRefit(run, cells, keep);
}

/** A cell's repeats would be its own nearest neighbours. Without them, fewer neighbours cover the same ground. */
function bootstrapOf(run: Run, refit: number): Draw {
  const { seed, neighbours } = run.options;
  const unit = new Uint32Array(run.cells.index.length);
  const cells = positionsWhere(run.core.timesDrawn({ seed, resamples: 1, unit, wholeUnits: false }, refit), Boolean);
  const fewer = Math.max(3, Math.round((neighbours * cells.length) / unit.length));
  return forRefit(run, cells, keepsPreprocessing(run), fewer);
}

/** A draw that holds every donor would be the full fit again, and is replaced. */
function donorsOf(run: Run, refit: number): Draw {
  const { design, resampling } = designOf(run);
  for (let resample = refit; ; resample += mostRefits) {
    const cells = positionsWhere(run.core.timesDrawn(resampling, resample), Boolean);
    if (new Set(cells.map((cell) => resampling.unit[cell])).size < design.units)
      return forRefit(run, cells, keepsPreprocessing(run));
  }
}

/** Two numbers in a row are the halves of one split. The first splits are those of the coherence. */
export function ofHalf(run: Run, number: number): Draw {
  return { sample: halfOf(run, number >> 1, number & 1), cells: allCells(run), keep: true };
}

function halfDraw(run: Run, refit: number): Draw {
  const half = ofHalf(run, refit).sample;
  // A supplied reduction is held anyway, and has no axes to project a half onto.
  const sample = run.options.holdPreprocessing && !run.shared.reduction ? { ...half, heldTo: run.whole } : half;
  return { sample, cells: allCells(run), keep: refit >> 1 < run.options.seeds || keepsPreprocessing(run) };
}

export function requireDonors({ options }: Run): void {
  if (options.perturbation === "donors" && options.donors === undefined)
    throw new InputError("Resampling donors needs their column. Choose it first, under Donors (--donors).");
}

export function drawOf(run: Run, refit: number): Draw {
  const { perturbation, fraction } = run.options;
  if (perturbation === "subsample") return subsampleOf(run, refit, fraction);
  return { bootstrap: bootstrapOf, donors: donorsOf, halves: halfDraw }[perturbation](run, refit);
}
