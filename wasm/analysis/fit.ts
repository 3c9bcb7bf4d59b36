import { chunks, joined, joinedFields } from "../arrays.js";
import type { Field, KeptFit, Parameters, Preprocessed, Selection, Velocities } from "../core/fit.js";
import { InputError, listed } from "../errors.js";
import { groupNamed } from "./groups.js";
import { traits } from "./method-traits.js";
import type { Method } from "./options.js";
import type { CellMap, Findings } from "./results.js";
import { priority, type Report, type Run, Ticks } from "./run.js";

/** Whole counts or one half of them, ready to be fitted. */
export interface Sample {
  /** Tells samples apart in the cache. */
  key: unknown;
  order: number;
  selection: Selection;
  preprocessed: Preprocessed;
}

export function prepare(run: Run, sample: Omit<Sample, "preprocessed">): Promise<Sample> {
  return run.cached(["preprocess", sample.key], async () => ({
    ...sample,
    preprocessed: await run.task(sample.order, "preprocess", sample.selection, run.preprocessing),
  }));
}

export function wholeSample(run: Run): Promise<Sample> {
  return prepare(run, { key: "whole", order: priority.fit, selection: run.selection }).catch((error) => {
    if (!(error instanceof InputError) || run.shallowCells === 0) throw error;
    throw new InputError(
      `${error.message} Cells left out for having too few molecules (--min-depth): ${run.shallowCells}.`,
    );
  });
}

function joinedParameters(blocks: { parameters: Parameters }[]): Parameters {
  const all = blocks.map(({ parameters }) => parameters);
  return joinedFields(all, Object.keys(all[0]));
}

export function joinedVelocities(blocks: Velocities[]): Velocities {
  const genes = blocks.map((block) => block.genes);
  return {
    genes: joined(Uint32Array, genes),
    ...joinedFields(blocks, ["values", "ms", "time"]),
    parameters: joinedParameters(blocks),
  };
}

function joinedFit(blocks: KeptFit[]): KeptFit {
  const slopes = blocks.map((block) => block.slopes);
  const used = slopes.map((block) => block.used);
  return {
    slopes: {
      ...joinedFields(slopes, ["alpha", "gamma", "r2"]),
      used: joined(Uint8Array, used),
      parameters: joinedParameters(slopes),
    },
    ...joinedFields(blocks, ["speed"]),
    velocities: joinedVelocities(blocks.map((block) => block.velocities)),
  };
}

/** A direction needs a correlation across genes, and that needs this many. */
export const fewestVelocityGenes = 3;

export async function wholeFit(run: Run, name: Method, ticks?: Ticks): Promise<KeptFit> {
  const { selection, preprocessed } = await wholeSample(run);
  const method = run.method(name);
  const fit = await run.cached(["fit", method], async () => {
    const blocks = chunks(preprocessed.genes, traits[name].genesPerTask).map((genes) =>
      run.task(priority.fit, "keptFit", selection, preprocessed, genes, method),
    );
    return joinedFit(await (ticks?.all(blocks) ?? Promise.all(blocks)));
  });
  if (fit.velocities.genes.length < fewestVelocityGenes) {
    throw new InputError(
      `Only ${fit.velocities.genes.length} of the ${preprocessed.genes.length} fitted genes have an R² above ${run.options.minR2}, ` +
        `and a velocity needs ${fewestVelocityGenes}. The data shows little relation between spliced and unspliced counts; ` +
        "a lower R² cut (--min-r2) fits it anyway.",
    );
  }
  return fit;
}

export function fieldOf(
  run: Run,
  sample: Sample,
  velocities: Velocities,
  name: Method,
  map: CellMap,
  withRoot = false,
): Promise<Field> {
  const method = run.method(name);
  const points = { dimensions: 2, coordinates: map.coordinates };
  return run.cached(["field", sample.key, method, map.name, run.options.seed, withRoot], () =>
    run.task(sample.order, "field", velocities, sample.preprocessed.neighbours, points, method, withRoot),
  );
}

export async function wholeField(run: Run, method: Method, map: Promise<CellMap>): Promise<Field> {
  const { methods, only, root } = run.options;
  const needsRoot = only.includes("pseudotime") || methods.some((name) => traits[name].hasTime);
  const withRoot = needsRoot && method === methods[0] && root === undefined;
  return fieldOf(run, await wholeSample(run), (await wholeFit(run, method)).velocities, method, await map, withRoot);
}

/** The cells of the root group, if the user named one. */
export function namedRootRegion(run: Run): Uint32Array | undefined {
  const { root } = run.options;
  if (root === undefined) return undefined;
  const region = run.cellsOfGroup(groupNamed(run.groups, root));
  if (region.length === 0)
    throw new InputError(`The root group ${listed([root])} is left out. Choose another root, or keep the group.`);
  return region;
}

/** Where pseudotime and latent time start, and what that depends on. */
export async function rootRegion(run: Run, map: Promise<CellMap>): Promise<{ region: Uint32Array; key: unknown }> {
  const { methods, root } = run.options;
  const region = namedRootRegion(run) ?? (await wholeField(run, methods[0], map)).rootRegion;
  return { region, key: root === undefined ? run.method(methods[0]) : [run.groups.column, root] };
}

export async function latentTime(run: Run, name: Method, map: Promise<CellMap>): Promise<Float32Array | undefined> {
  if (!traits[name].hasTime) return undefined;
  const [{ preprocessed }, { velocities }, { region, key }] = await Promise.all([
    wholeSample(run),
    wholeFit(run, name),
    rootRegion(run, map),
  ]);
  const method = run.method(name);
  return run.cached(["latent time", method, key], () =>
    run.task(priority.fit, "sharedTime", velocities, preprocessed.neighbours, method, region),
  );
}

export async function chosenGenes(run: Run): Promise<Findings["genes"]> {
  const { filteredGenes, genes, scores } = (await wholeSample(run)).preprocessed;
  return { filtered: filteredGenes, fitted: genes, components: scores.dimensions };
}

export async function fitStage(run: Run, method: Method, map: Promise<CellMap>, report: Report): Promise<void> {
  const ticks = new Ticks(report, 0.99);
  const { slopes, speed, velocities } = await wholeFit(run, method, ticks);
  const [{ grid, localCoherence }, time] = await Promise.all([
    wholeField(run, method, map),
    latentTime(run, method, map),
  ]);
  report(1 - ticks.reported, (findings) => {
    findings.fits[method] = {
      ...slopes,
      speed,
      usedGenes: velocities.genes.length,
      grid,
      local: run.measure(localCoherence),
      latentTime: time,
    };
  });
}
