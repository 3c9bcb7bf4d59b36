// The perturbations: which cells and molecules a refit sees.
import { positionsWhere } from "../../arrays.js";
import type { Preprocessed, Selection } from "../../core/fit.js";
import { InputError } from "../../errors.js";
import { designOf } from "../bootstrap.js";
import { prepare, type Sample, wholeSample } from "../fit.js";
import { priority, type Run } from "../run.js";
import { splitOf } from "../split.js";
import { pseudotimeOptionTable } from "./options.js";

export interface Draw {
  /** Two draws with one key give the same fit. */
  key: unknown;
  /** Positions among the analysed cells, each once. */
  cells: Uint32Array;
  sample(): Promise<Sample>;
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

function ofCells(run: Run, key: unknown, cells: Uint32Array, neighbours: number, keep: boolean): Draw {
  const selection: Selection = { ...run.selection, cells: cells.map((cell) => run.cells.index[cell]) };
  const order = priority.pseudotime;
  const afresh = () => run.task(order, "preprocess", selection, { ...run.preprocessing, neighbours });
  const preprocessed = async (): Promise<Preprocessed> => {
    if (run.options.holdPreprocessing)
      return run.task(order, "heldForCells", (await wholeSample(run)).preprocessed, cells, neighbours);
    return keep ? run.cached(["drawn", key], afresh) : afresh();
  };
  return { key, cells, sample: async () => ({ key, order, selection, preprocessed: await preprocessed() }) };
}

export function subsampleOf(run: Run, refit: number, fraction: number): Draw {
  const { seed, neighbours } = run.options;
  const cells = run.core.subsample(run.cells.index.length, { seed, refit, fraction });
  const keep = fraction === run.options.fraction && keepsPreprocessing(run);
  return ofCells(run, ["subsample", seed, fraction, refit], cells, neighbours, keep);
}

/** A cell's repeats would be its own nearest neighbours. Without them, fewer neighbours cover the same ground. */
function bootstrapOf(run: Run, refit: number): Draw {
  const { seed, neighbours } = run.options;
  const unit = new Uint32Array(run.cells.index.length);
  const cells = positionsWhere(run.core.timesDrawn({ seed, resamples: 1, unit, wholeUnits: false }, refit), Boolean);
  const fewer = Math.max(3, Math.round((neighbours * cells.length) / unit.length));
  return ofCells(run, ["bootstrap", seed, refit], cells, fewer, keepsPreprocessing(run));
}

/** A draw that holds every donor would be the full fit again, and is replaced. */
function donorsOf(run: Run, refit: number): Draw {
  const { design, resampling } = designOf(run);
  for (let resample = refit; ; resample += mostRefits) {
    const cells = positionsWhere(run.core.timesDrawn(resampling, resample), Boolean);
    const donors = [...new Set(cells.map((cell) => resampling.unit[cell]))].sort((a, b) => a - b);
    if (donors.length < design.units)
      return ofCells(run, ["donors", design.column, donors], cells, run.options.neighbours, keepsPreprocessing(run));
  }
}

/** Two refits in a row are the halves of one split. The first splits are those of the coherence. */
function halfOf(run: Run, refit: number): Draw {
  const { dispersion, seed, seeds, neighbours } = run.options;
  // A supplied reduction is held anyway, and has no axes to project a half onto.
  const holdPreprocessing = run.options.holdPreprocessing && !run.engine.reduction;
  const [replicate, side] = [refit >> 1, refit & 1];
  const key = [dispersion, seed, replicate, side];
  const sample = async (): Promise<Sample> => {
    const selection = { ...run.selection, half: { split: await splitOf(run, dispersion, replicate), side } };
    const half = { key, order: priority.pseudotime, selection };
    if (!holdPreprocessing && (replicate < seeds || keepsPreprocessing(run))) return prepare(run, half);
    const preprocessed = holdPreprocessing
      ? run.task(half.order, "heldForHalf", selection, (await wholeSample(run)).preprocessed, neighbours)
      : run.task(half.order, "preprocess", selection, run.preprocessing);
    return { ...half, preprocessed: await preprocessed };
  };
  return { key, cells: allCells(run), sample };
}

export function requireDonors({ options }: Run): void {
  if (options.perturbation === "donors" && options.donors === undefined)
    throw new InputError("Resampling donors needs their column. Choose it first, under Donors (--donors).");
}

export function drawOf(run: Run, refit: number): Draw {
  const { perturbation, fraction } = run.options;
  if (perturbation === "subsample") return subsampleOf(run, refit, fraction);
  return { bootstrap: bootstrapOf, donors: donorsOf, halves: halfOf }[perturbation](run, refit);
}
