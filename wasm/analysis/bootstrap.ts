import { range } from "../arrays.js";
import type { Slopes } from "../core/fit.js";
import type { BootstrapJob, GeneIntervals, Refits, Resampling } from "../core/genes.js";
import { InputError, listed } from "../errors.js";
import { wholeSample } from "./fit.js";
import { chooseGroups } from "./groups.js";
import { geneMethod, traits } from "./method-traits.js";
import type { Design } from "./results.js";
import type { Run, Ticks } from "./run.js";

/** Where a resample is slow, so that workers share them and progress shows. */
const resamplesPerSlowTask = 10;

export function designOf(run: Run): { design: Design; resampling: Resampling } {
  const { seed, resamples, strata, donors, redoPreprocessing } = run.options;
  if (strata !== undefined && donors !== undefined)
    throw new InputError("Resample within strata (--strata) or by whole donors (--donors), not both.");
  const wanted = donors ?? strata;
  const { annotations } = run.engine;
  const column = wanted === undefined ? undefined : chooseGroups(annotations, wanted);
  const codes = run.cells.index.map((cell) => column?.codes[cell] ?? 0);
  const present = [...new Set(codes)];
  if (donors !== undefined) {
    const given = annotations.columns.find(({ name }) => name === column?.column);
    const unknown = run.cells.index.filter((cell) => given?.codes[cell] === -1).length;
    if (unknown > 0)
      throw new InputError(`${unknown} cells have no value in ${listed([donors])}, so their donor is unknown.`);
    if (present.length < 2)
      throw new InputError(`All cells have the same ${listed([donors])}. Resampling donors needs at least two.`);
  }
  const resampling = {
    seed,
    resamples,
    unit: codes.map((code) => present.indexOf(code)),
    wholeUnits: donors !== undefined,
  };
  const withinUnits = strata === undefined ? "cells" : "strata";
  return {
    resampling,
    design: {
      unit: resampling.wholeUnits ? "donors" : withinUnits,
      column: column?.column,
      units: present.length,
      resamples,
      redone: redoPreprocessing,
      isRange: run.core.isRange(resampling),
    },
  };
}

export interface Bootstrapped {
  intervals: GeneIntervals[];
  /** For each resample; kept only for a study of one gene. */
  slopes: Slopes[];
  velocity: Float32Array[];
}

type Genes = Pick<BootstrapJob, "genes" | "gamma" | "used">;

/** Bootstraps some genes under the first method. A study names the cells to watch, if only none. */
export function bootstrap(
  run: Run,
  order: number,
  genes: Genes,
  study?: { watchedCells: number[] },
  ticks?: Ticks,
): Promise<Bootstrapped> {
  const name = geneMethod(run.options);
  const method = run.method(name);
  const { design, resampling } = designOf(run);
  const { seed, resamples } = resampling;
  return run.cached(["bootstrap", method, seed, design, [...genes.genes], run.groups.column, study], async () => {
    const sample = await wholeSample(run);
    const job = {
      ...genes,
      resampling,
      group: run.cells.group,
      groups: run.groups.names.length,
      watchedCells: study?.watchedCells ?? [],
    };
    const step = traits[name].slow || design.redone ? resamplesPerSlowTask : resamples;
    const ownPreprocessing = (resample: number) =>
      run.cached(["resample", seed, design.unit, design.column, resample], () =>
        run.task(order, "preprocessResample", run.cells.index, run.preprocessing, resampling, resample),
      );
    const share = async (first: number): Promise<Refits> => {
      const end = Math.min(resamples, first + step);
      if (!design.redone) return run.task(order, "refitOnGraph", sample, method, job, first, end);
      const own = await Promise.all(range(end - first).map((at) => ownPreprocessing(first + at)));
      return run.task(order, "refitAfresh", run.cells.index, sample.preprocessed, method, job, first, own);
    };
    const pending = range(Math.ceil(resamples / step)).map((at) => share(at * step));
    const shares = await (ticks?.all(pending) ?? Promise.all(pending));
    // Ahead of other blocks' refits, so that the large tallies are soon let go.
    const intervals = await run.task(order - 0.5, "bootstrapIntervals", sample, job, shares, study !== undefined);
    const kept = study ? shares : [];
    return {
      intervals,
      slopes: kept.flatMap(({ slopes }) => slopes),
      velocity: kept.flatMap(({ velocity }) => velocity),
    };
  });
}
