import { chunks, joined, joinedFields, positionsWhere } from "../arrays.js";
import type { Velocities } from "../core/coherence.js";
import type { Field, Preprocessed, Selection, Slopes } from "../core/fit.js";
import { InputError } from "../errors.js";
import type { Method } from "./options.js";
import type { CellMap, Findings } from "./results.js";
import { priority, type Report, type Run } from "./run.js";

/** Results must not depend on the number of workers, so no block size may. */
export const genesPerFit = 320;

/** Whole counts or one half of them, ready to be fitted. */
export interface Sample {
  /** Tells samples apart in the cache. */
  key: unknown;
  order: number;
  selection: Selection;
  preprocessed: Preprocessed;
}

export interface SampleFit {
  slopes: Slopes;
  velocity: Velocities;
}

export function prepare(run: Run, sample: Omit<Sample, "preprocessed">): Promise<Sample> {
  return run.cached(["preprocess", sample.key], async () => ({
    ...sample,
    preprocessed: await run.task(sample.order, "preprocess", sample.selection, run.preprocessing),
  }));
}

export function wholeSample(run: Run): Promise<Sample> {
  return prepare(run, { key: "whole", order: priority.fit, selection: run.selection });
}

function fitSample(run: Run, { key, order, selection, preprocessed }: Sample, name: Method): Promise<SampleFit> {
  const method = run.method(name);
  return run.cached(["fit", key, method], async () => {
    const blocks = await Promise.all(
      chunks(preprocessed.genes, genesPerFit).map((genes) =>
        run.task(order, "keptFit", selection, preprocessed, genes, method),
      ),
    );
    const slopes = blocks.map((block) => block.slopes);
    const used = joined(
      Uint8Array,
      slopes.map((block) => block.used),
    );
    const { velocity, ms } = joinedFields(blocks, ["velocity", "ms"]);
    return {
      slopes: { ...joinedFields(slopes, ["gamma", "r2", "speed"]), used },
      velocity: { genes: positionsWhere(used, Boolean).map((at) => preprocessed.genes[at]), values: velocity, ms },
    };
  });
}

/** A direction needs a correlation across genes, and that needs this many. */
export const fewestVelocityGenes = 3;

export async function wholeFit(run: Run, method: Method): Promise<SampleFit> {
  const sample = await wholeSample(run);
  const fit = await fitSample(run, sample, method);
  if (fit.velocity.genes.length < fewestVelocityGenes) {
    throw new InputError(
      `Only ${fit.velocity.genes.length} of the ${sample.preprocessed.genes.length} fitted genes have an R² above ${run.options.minR2}, ` +
        `and a velocity needs ${fewestVelocityGenes}. The data shows little relation between spliced and unspliced counts; ` +
        "a lower R² cut (--min-r2) fits it anyway.",
    );
  }
  return fit;
}

export function fieldOf(
  run: Run,
  sample: Sample,
  velocity: Velocities,
  name: Method,
  map: CellMap,
  withRoot = false,
): Promise<Field> {
  const method = run.method(name);
  const points = { dimensions: 2, coordinates: map.coordinates };
  return run.cached(["field", sample.key, method, map.name, run.options.seed, withRoot], () =>
    run.task(
      sample.order,
      "field",
      velocity.ms,
      velocity.values,
      sample.preprocessed.neighbours,
      points,
      method,
      withRoot,
    ),
  );
}

export async function wholeField(run: Run, method: Method, map: Promise<CellMap>): Promise<Field> {
  const { methods, only, root } = run.options;
  const withRoot = method === methods[0] && only.includes("pseudotime") && root === undefined;
  return fieldOf(run, await wholeSample(run), (await wholeFit(run, method)).velocity, method, await map, withRoot);
}

export async function chosenGenes(run: Run): Promise<Findings["genes"]> {
  const { filteredGenes, genes, scores } = (await wholeSample(run)).preprocessed;
  return { filtered: filteredGenes, fitted: genes, components: scores.dimensions };
}

export async function fitStage(run: Run, method: Method, map: Promise<CellMap>, report: Report): Promise<void> {
  const { slopes, velocity } = await wholeFit(run, method);
  const { grid, localCoherence } = await wholeField(run, method, map);
  report(1, (findings) => {
    findings.fits[method] = { ...slopes, usedGenes: velocity.genes.length, grid, local: run.measure(localCoherence) };
  });
}
