// The refits that a lineage's direction is tried on.
import { positionsWhere, range } from "../../arrays.js";
import type { PreprocessOptions } from "../../core/fit.js";
import { fitOf, requireVelocityGenes, type Sample, wholeSample } from "../fit.js";
import { methodLabel, traits } from "../method-traits.js";
import { methods } from "../options.js";
import { allCells, subsampleOf } from "../pseudotime/draws.js";
import { priority, type Run } from "../run.js";
import { builtIn, type Contender, type WholeFit } from "../selection/contenders.js";
import { halvesOf } from "../split.js";
import type { Perturbation } from "./results.js";
import { samplesOf } from "./samples.js";

export interface Trial {
  label: string;
  sample?: number;
  /** Tells it apart in the cache. */
  key: unknown;
  /** Positions among the analysed cells. */
  cells: Uint32Array;
  fit(): Promise<WholeFit["directed"] | undefined>;
}

const shrunk = 1 / 2;
const grown = 5 / 3;

async function fitted(run: Run, sample: Sample): Promise<WholeFit["directed"]> {
  const [name] = run.options.methods;
  // Ahead of other trials' preprocessing, so that few are in memory at once.
  const fit = await fitOf(run, { ...sample, order: priority.lineage - 0.1 }, name);
  requireVelocityGenes(run, fit);
  return [fit.velocities, sample.preprocessed.neighbours, run.method(name)];
}

function afresh(
  run: Run,
  label: string,
  key: unknown,
  cells: Uint32Array,
  changes: Partial<PreprocessOptions> = {},
): Trial {
  const selection = { cells: cells.map((cell) => run.cells.index[cell]), half: undefined };
  const order = priority.lineage;
  const fit = async () =>
    fitted(run, {
      key,
      order,
      selection,
      preprocessed: await run.task(order, "preprocess", selection, { ...run.preprocessing, ...changes }),
    });
  return { label, key, cells, fit };
}

function halves(run: Run): Trial[] {
  const { seeds, dispersion } = run.options;
  return range(2 * seeds).map((at) => ({
    label: `Seed ${(at >> 1) + 1}, half ${(at % 2) + 1}`,
    key: [dispersion, at],
    cells: allCells(run),
    fit: async () => fitted(run, (await halvesOf(run, dispersion, at >> 1, priority.lineage))[at % 2]),
  }));
}

function subsamples(run: Run): Trial[] {
  const unheld = run.with({ holdPreprocessing: false });
  return range(run.options.refits).map((refit) => {
    const { key, cells, sample } = subsampleOf(unheld, refit, run.options.fraction);
    return { label: `Subsample ${refit + 1}`, key, cells, fit: async () => fitted(run, await sample()) };
  });
}

function bySample(run: Run, isAlone: boolean): Trial[] {
  const samples = samplesOf(run);
  return (samples?.present ?? []).map((sample) => {
    const cells = positionsWhere(samples?.codes ?? [], (code) => (code === sample) === isAlone);
    return { ...afresh(run, `Sample ${sample + 1}`, [samples?.column, sample, isAlone], cells), sample };
  });
}

/** Every mix of fewer, the same and more components and neighbours, with all fitted genes and with the more variable half. */
async function settings(run: Run): Promise<Trial[]> {
  const { genes, scores } = (await wholeSample(run)).preprocessed;
  const around = (value: number, least: number, most: number): number[] => [
    ...new Set([shrunk, 1, grown].map((factor) => Math.min(most, Math.max(least, Math.round(factor * value))))),
  ];
  const grid = [genes.length, Math.max(3, Math.round(shrunk * genes.length))].flatMap((topGenes) =>
    around(scores.dimensions, 2, run.engine.reduction?.dimensions ?? topGenes - 1).flatMap((components) =>
      around(run.options.neighbours, 3, run.cells.index.length).map((neighbours) => ({
        topGenes,
        components,
        neighbours,
      })),
    ),
  );
  return grid
    .filter(
      ({ topGenes, components, neighbours }) =>
        topGenes !== genes.length || components !== scores.dimensions || neighbours !== run.options.neighbours,
    )
    .map(({ topGenes, ...graph }) =>
      afresh(
        run,
        `${topGenes} genes, ${graph.components} components, ${graph.neighbours} neighbours`,
        [topGenes, graph],
        allCells(run),
        {
          ...graph,
          ...(topGenes < genes.length && { topGenes, listedGenes: undefined }),
        },
      ),
    );
}

/** The quick built-in methods always take part. */
function otherMethods(run: Run, outside: Pick<Contender, "name" | "key" | "whole">[]): Trial[] {
  const { options } = run;
  const others = methods.filter(
    (name) =>
      name !== options.methods[0] &&
      (options.methods.includes(name) || !traits[name].slow) &&
      !outside.some((own) => own.name === name),
  );
  return [...others.map((name) => builtIn(name, options.dispersion)), ...outside].map((contender) => ({
    label: methodLabel(options, contender.name),
    key: ["method", contender.key],
    cells: allCells(run),
    fit: async () => (await contender.whole(run))?.directed,
  }));
}

export async function trialsOf(
  run: Run,
  lineage: number[],
  outside: Pick<Contender, "name" | "key" | "whole">[],
): Promise<Record<Perturbation, Trial[]>> {
  const own = positionsWhere(run.cells.group, (group) => lineage.includes(group));
  return {
    halves: halves(run),
    cells: subsamples(run),
    "sample alone": bySample(run, true),
    "sample left out": bySample(run, false),
    settings: await settings(run),
    methods: otherMethods(run, outside),
    "lineage alone": own.length < run.cells.index.length ? [afresh(run, "Its groups alone", "alone", own)] : [],
  };
}
