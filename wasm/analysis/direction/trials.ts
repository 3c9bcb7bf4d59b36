// The refits that a lineage's direction is tried on.
import { positionsWhere, range } from "../../arrays.js";
import type { PreprocessOptions } from "../../core/fit.js";
import { InputError } from "../../errors.js";
import { fitOf, requireVelocityGenes, type Sample, wholeSample } from "../fit.js";
import { geneMethod, methodLabel, traits } from "../method-traits.js";
import { methods } from "../options.js";
import { allCells, subsampleOf } from "../pseudotime/draws.js";
import { priority, type Run } from "../run.js";
import { builtIn } from "../selection/contenders.js";
import { type Compared, flowsBetween, labelledGroups, testedOf } from "../signal/signal.js";
import { restingFit, twinOf } from "../signal/twins.js";
import { halvesOf } from "../split.js";
import type { Boundary, Perturbation } from "./results.js";
import { samplesOf } from "./samples.js";

export interface Trial {
  label: string;
  sample?: number;
  /** Tells it apart in the cache. */
  key: unknown;
  /** Across all of its boundaries, since a call is corrected for their number. */
  flows(): Promise<Boundary[]>;
}

const shrunk = 1 / 2;
const grown = 5 / 3;

/** Makes the same sample of the data and of its first twin. `cells` are its positions among the analysed cells. */
function perturbed(
  run: Run,
  label: string,
  key: unknown,
  cells: Uint32Array,
  sampleOf: (source: Run) => Promise<Sample>,
): Trial {
  const [name] = run.options.methods;
  const evidence = traits[name].sharesTime ? geneMethod(run.options) : name;
  // Ahead of other trials' preprocessing, so that few are in memory at once.
  const order = priority.lineage - 0.1;
  const flows = async (): Promise<Boundary[]> => {
    const twin = await twinOf(run, 0);
    const [own, resting] = await Promise.all(
      [run, twin].map(async (source) => ({ ...(await sampleOf(source)), order })),
    );
    const fit = await fitOf(run, own, evidence);
    requireVelocityGenes(fit);
    const { velocities } = await restingFit(twin, resting, evidence, own, fit);
    const excess = await run.task(order - 0.1, "excessOver", fit.velocities, [velocities], run.method(evidence));
    if (evidence !== name) {
      const judged = await fitOf(run, own, name);
      requireVelocityGenes(judged);
      excess.judged = { ms: judged.velocities.ms, velocity: judged.velocities.values };
    }
    const group = cells.map((cell) => run.cells.group[cell]);
    // A refit only says whether a call repeats, so its directed signal is not tested again.
    const testing = { seed: run.options.seed, signalP: 0 };
    const { neighbours } = own.preprocessed;
    return run.task(order - 0.1, "boundaryFlows", excess, neighbours, group, labelledGroups(run), testing);
  };
  return { label, key, flows };
}

function afresh(
  run: Run,
  label: string,
  key: unknown,
  cells: Uint32Array,
  changes: Partial<PreprocessOptions> = {},
): Trial {
  const order = priority.lineage;
  return perturbed(run, label, key, cells, async (source) => {
    const selection = { ...source.selection, cells: cells.map((cell) => run.cells.index[cell]) };
    const preprocessed = await run.task(order, "preprocess", selection, { ...run.preprocessing, ...changes });
    return { key, order, selection, preprocessed };
  });
}

function halves(run: Run): Trial[] {
  const { seeds, dispersion } = run.options;
  return range(2 * seeds).map((at) =>
    perturbed(
      run,
      `Seed ${(at >> 1) + 1}, half ${(at % 2) + 1}`,
      [dispersion, at],
      allCells(run),
      async (source) => (await halvesOf(source, dispersion, at >> 1, priority.lineage))[at % 2],
    ),
  );
}

function subsamples(run: Run): Trial[] {
  return range(run.options.refits).map((refit) => {
    const drawOf = (source: Run) => subsampleOf(source.with({ holdPreprocessing: false }), refit, run.options.fraction);
    const { key, cells } = drawOf(run);
    return perturbed(run, `Subsample ${refit + 1}`, key, cells, (source) => drawOf(source).sample());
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
function otherMethods(run: Run, outside: Compared[]): Trial[] {
  const { options } = run;
  const others = methods.filter(
    (name) =>
      name !== options.methods[0] &&
      (options.methods.includes(name) || !traits[name].slow) &&
      !outside.some((own) => own.name === name),
  );
  return [...others.map((name) => builtIn(name, options.dispersion)), ...outside].map((contender) => ({
    label: methodLabel(options, contender.name),
    key: ["method", contender.key(run)],
    async flows() {
      const tested = await testedOf(run, contender);
      if (!tested) throw new InputError("It needs fits of the whole counts and of a resting twin.");
      if (tested.own.genes.length === 0) throw new InputError("It has too few velocity genes.");
      return flowsBetween(run, tested);
    },
  }));
}

export async function trialsOf(
  run: Run,
  lineage: number[],
  outside: Compared[],
): Promise<Record<Perturbation, Trial[]>> {
  const own = positionsWhere(run.cells.group, (group) => lineage.includes(group));
  return {
    halves: halves(run),
    cells: subsamples(run),
    "sample alone": bySample(run, true),
    "sample left out": bySample(run, false),
    settings: await settings(run),
    methods: otherMethods(run, outside),
    "lineage alone":
      own.length < run.cells.index.length ? [afresh(run, "Its groups alone", ["alone", lineage], own)] : [],
  };
}
