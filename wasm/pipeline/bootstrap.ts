import { range } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { chooseGroups } from "../model/groups.js";
import { geneMethod, traits } from "../model/method-traits.js";
import type { Method } from "../model/options.js";
import { counted } from "../model/words.js";
import type { BootstrapJob, GeneIntervals, MethodOptions, Refits, Resampling, Slopes } from "../runtime/core.js";
import type { Run } from "./run.js";
import { prepared, type Sample } from "./samples.js";
import { type Pacing, priority, step } from "./step.js";

/** Where a resample is slow, so that workers share them and progress shows. */
const resamplesPerSlowTask = 10;

/** How a bootstrap drew its resamples. */
export interface Design {
  unit: "cells" | "strata" | "donors";
  /** The column of strata or donors, and how many it has. */
  column?: string;
  units: number;
  resamples: number;
  /** Whether each resample was preprocessed afresh. */
  redone: boolean;
  /** With too few donors or resamples, low and high are the extremes of the refits and not a 95% interval. */
  isRange: boolean;
}

export function designOf(run: Run): { design: Design; resampling: Resampling } {
  const { seed, resamples, strata, donors, redoPreprocessing } = run.options;
  if (strata !== undefined && donors !== undefined)
    throw new InputError("Resample within strata (--strata) or by whole donors (--donors), not both.");
  const wanted = donors ?? strata;
  const { annotations } = run.shared;
  const column = wanted === undefined ? undefined : chooseGroups(annotations, wanted);
  const codes = run.cells.index.map((cell) => column?.codes[cell] ?? 0);
  const present = [...new Set(codes)];
  if (donors !== undefined) {
    const given = annotations.columns.find(({ name }) => name === column?.column);
    const unknown = run.cells.index.filter((cell) => given?.codes[cell] === -1).length;
    if (unknown > 0)
      throw new InputError(`${listed([donors])} has no value for ${counted(unknown, "cell")}, so a donor is unknown.`);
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

interface Bootstrapped {
  intervals: GeneIntervals[];
  /** For each resample; kept only for a study of one gene. */
  slopes: Slopes[];
  velocity: Float32Array[];
}

interface Bootstrap {
  sample: Sample;
  method: MethodOptions & { name: Method };
  job: BootstrapJob;
  redone: boolean;
  isStudy: boolean;
}

const bootstrapped = step(
  async (work, { sample, method, job, redone, isStudy }: Bootstrap, { order, ticks }): Promise<Bootstrapped> => {
    const { resampling } = job;
    const whole = await prepared(work, sample, priority.fit);
    const perTask = traits[method.name].slow || redone ? resamplesPerSlowTask : resampling.resamples;
    const ownGraph = (resample: number) =>
      work.cachedTask(order, "preprocessResample", whole.selection, sample.preprocessing, resampling, resample);
    const share = async (first: number): Promise<Refits> => {
      const end = Math.min(resampling.resamples, first + perTask);
      if (!redone) return work.task(order, "refitOnGraph", whole, method, job, first, end);
      const own = await Promise.all(range(end - first).map((at) => ownGraph(first + at)));
      return work.task(order, "refitOnOwnGraphs", whole.selection, whole.preprocessed, method, job, first, own);
    };
    const pending = range(Math.ceil(resampling.resamples / perTask)).map((at) => share(at * perTask));
    const shares = await (ticks?.all(pending) ?? Promise.all(pending));
    // Ahead of other blocks' refits, so that the large tallies are soon let go.
    const intervals = await work.task(order - 0.5, "bootstrapIntervals", whole, job, shares, isStudy);
    const kept = isStudy ? shares : [];
    return {
      intervals,
      slopes: kept.flatMap(({ slopes }) => slopes),
      velocity: kept.flatMap(({ velocity }) => velocity),
    };
  },
);

/** With `watchedCells`, even an empty list, each refit and each cell's interval is kept, as a study of one gene needs. */
export function bootstrap(
  run: Run,
  genes: Pick<BootstrapJob, "genes" | "gamma" | "used">,
  pacing: Pacing,
  watchedCells?: number[],
): Promise<Bootstrapped> {
  const { design, resampling } = designOf(run);
  const grouping = { group: run.cells.group, groups: run.groups.names.length };
  const job = { ...genes, ...grouping, resampling, watchedCells: Uint32Array.from(watchedCells ?? []) };
  const method = run.method(geneMethod(run.options));
  return bootstrapped(
    run,
    { sample: run.whole, method, job, redone: design.redone, isStudy: Boolean(watchedCells) },
    pacing,
  );
}
