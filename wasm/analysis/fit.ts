import { chunks, joined, joinedFields, positionsWhere } from "../arrays.js";
import type { Field, KeptFit, MethodOptions, Parameters, Preprocessed, Selection, Velocities } from "../core/fit.js";
import { InputError } from "../errors.js";
import { markerRegion, namedRootRegion } from "./pseudotime/named-roots.js";
import { geneMethod, traits } from "./method-traits.js";
import type { Method } from "./options.js";
import { rootRuleOf } from "./pseudotime/options.js";
import type { CellMap } from "./results.js";
import { priority, type Run, type Ticks } from "./run.js";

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
    if (!(error instanceof InputError) || run.leftOut.shallow === 0) throw error;
    throw new InputError(
      `${error.message} Cells left out for having too few molecules (--min-depth): ${run.leftOut.shallow}.`,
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
 training: blocks[0].training,
  };
}

/** A direction needs a correlation across genes, and that needs this many. */
export const fewestVelocityGenes = 3;

/** The root rule, applied to one sample. */
async function startingRegion(run: Run, sample: Sample, name: Method): Promise<Uint32Array> {
  const { root } = traits[name];
  const { rootGene } = run.options;
  const named = root && namedRootRegion(run);
  if (named) {
    const inFile = new Set(named.map((cell) => run.cells.index[cell]));
    return positionsWhere(sample.selection.cells ?? [], (cell) => inFile.has(cell));
  }
  if (root && rootGene !== undefined) return markerRegion(run, sample, rootGene);
  if (root !== "any") return new Uint32Array();
  const by = geneMethod(run.options);
  const fit = await (sample.key === "whole" ? wholeFit(run, by) : fitOf(run, sample, by));
  requireVelocityGenes(run, fit);
  return run.task(sample.order, "inferredRoot", fit.velocities, sample.preprocessed.neighbours, run.method(by));
}

function methodOfWhole(run: Run, name: Method): MethodOptions {
  const method = run.method(name);
  const extrinsic = run.options.extrinsic && name.startsWith("velovi");
  return { ...method, training: method.training && { ...method.training, extrinsic } };
}

export async function trainedFit(
  run: Run,
  sample: Sample,
  name: Method,
  onLoss?: (loss: Float32Array) => void,
): Promise<KeptFit> {
  const { key, order, selection, preprocessed } = sample;
  return run.engine.pool.run(
    { ...run.urgency(order), onProgress: (progress) => "loss" in progress && onLoss?.(progress.loss) },
    "keptFit",
    selection,
    preprocessed,
    preprocessed.genes,
    key === "whole" ? methodOfWhole(run, name) : run.method(name),
    await startingRegion(run, sample, name),
  );
}

export async function fitOf(run: Run, sample: Sample, name: Method, ticks?: Ticks): Promise<KeptFit> {
  if (traits[name].trained) return trainedFit(run, sample, name, ticks?.training(1));
  const { order, selection, preprocessed } = sample;
  const blocks = chunks(preprocessed.genes, traits[name].genesPerTask).map((genes) =>
    run.task(order, "keptFit", selection, preprocessed, genes, run.method(name)),
  );
  return joinedFit(await (ticks?.all(blocks) ?? Promise.all(blocks)));
}

export function requireVelocityGenes(run: Run, { velocities, slopes }: KeptFit): void {
  if (velocities.genes.length >= fewestVelocityGenes) return;
  throw new InputError(
    `Only ${velocities.genes.length} of the ${slopes.used.length} fitted genes have an R² above ${run.options.minR2}, ` +
      `and a velocity needs ${fewestVelocityGenes}. The data shows little relation between spliced and unspliced counts; ` +
      "a lower R² cut (--min-r2) fits it anyway.",
  );
}

export function wholeFitKey(run: Run, name: Method): unknown[] {
  return ["fit", methodOfWhole(run, name)];
}

/** A model may work in its own units. This gives its velocities in those of Ms, as other methods have them. */
export function inMsUnits(velocities: Velocities): Velocities {
  const { values, genes, parameters } = velocities;
  const cells = values.length / genes.length;
  const unit = parameters.velocity_unit;
  return unit ? { ...velocities, values: values.map((value, at) => value * unit[Math.floor(at / cells)]) } : velocities;
}

export async function wholeFit(run: Run, name: Method, ticks?: Ticks): Promise<KeptFit> {
  const sample = await wholeSample(run);
  const fit = await run.cached(wholeFitKey(run, name), () => fitOf(run, sample, name, ticks));
  requireVelocityGenes(run, fit);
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
  const { methods, only } = run.options;
  const needsRoot = only.includes("pseudotime") || methods.some((name) => traits[name].hasTime && !traits[name].trained);
  const withRoot = needsRoot && method === geneMethod(run.options) && rootRuleOf(run.options) === "inferred";
  return fieldOf(run, await wholeSample(run), (await wholeFit(run, method)).velocities, method, await map, withRoot);
}
