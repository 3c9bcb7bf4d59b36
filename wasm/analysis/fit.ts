import { positionsWhere } from "../arrays.js";
import type { Field, KeptFit, MethodOptions, Preprocessed, Selection, Velocities } from "../core/fit.js";
import { InputError } from "../errors.js";
import { geneBlocks, geneMethod, traits } from "./method-traits.js";
import type { Method } from "./options.js";
import { markerRegion, namedRootRegion } from "./pseudotime/named-roots.js";
import { rootRuleOf } from "./pseudotime/options.js";
import type { CellMap } from "./results.js";
import { priority, type Run, type Ticks } from "./run.js";
import { joinedFit } from "./velocities.js";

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

/** Arrows, flows and the like need all of their genes in one worker, so large data keeps only the fastest. */
const mostKeptGenes = 250;

/** A slow model's velocities cannot be computed again for a file, so they are always kept. */
export function keepsAllGenes(run: Run, name: Method): boolean {
  return traits[name].slow || !run.isLarge;
}

/** The genes that the fit on all counts uses, but whose velocities were too many to keep. */
export async function unkeptGenes(run: Run, name: Method): Promise<Set<number>> {
  const [{ preprocessed }, { slopes, velocities }] = await Promise.all([wholeSample(run), wholeFit(run, name)]);
  const kept = new Set(velocities.genes);
  return new Set(preprocessed.genes.filter((gene, at) => slopes.used[at] && !kept.has(gene)));
}

/** A direction needs a correlation across genes, and that needs this many. */
export const fewestVelocityGenes = 3;
const cellsAtFarEnd = 30;

/** With no velocities to infer a root from, an order starts from the cells at one extreme. */
export function farEnd({ core }: Run, { preprocessed: { scores } }: Sample): Uint32Array {
  const [farthest] = core.cellsAround(scores, 0).slice(-1);
  return core.cellsAround(scores, farthest).slice(0, cellsAtFarEnd).sort();
}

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
  if (fit.velocities.genes.length < fewestVelocityGenes) return farEnd(run, sample);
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
    { rootRegion: await startingRegion(run, sample, name) },
  );
}

/** `kept` names the genes whose velocities large data keeps, in place of the fastest. */
export async function fitOf(
  run: Run,
  sample: Sample,
  name: Method,
  { ticks, kept }: { ticks?: Ticks; kept?: Uint32Array } = {},
): Promise<KeptFit> {
  if (traits[name].trained) return trainedFit(run, sample, name, ticks?.training(1));
  const { order, selection, preprocessed } = sample;
  const fitted = async (genes: Uint32Array, withVelocities: boolean, counted?: Ticks): Promise<KeptFit> => {
    const blocks = geneBlocks(genes, run.cells.index.length, name).map((block) =>
      run.task(order, "keptFit", selection, preprocessed, block, run.method(name), { withVelocities }),
    );
    return joinedFit(await (counted?.all(blocks) ?? Promise.all(blocks)));
  };
  const fit = await fitted(preprocessed.genes, keepsAllGenes(run, name), ticks);
  const used = positionsWhere(fit.slopes.used, Boolean);
  if (keepsAllGenes(run, name) || used.length === 0) return fit;
  const fastest = used.sort((a, b) => fit.speed[b] - fit.speed[a]).slice(0, mostKeptGenes);
  const genes = kept ?? fastest.map((at) => preprocessed.genes[at]).sort();
  return { ...fit, velocities: (await fitted(genes, true)).velocities };
}

/** Nothing if there are enough. */
export function tooFewGenes({ slopes: { used } }: Pick<KeptFit, "slopes">): string | undefined {
  const count = used.filter(Boolean).length;
  if (count >= fewestVelocityGenes) return undefined;
  return (
    `Only ${count} of the ${used.length} fitted genes are velocity genes, and a direction needs ${fewestVelocityGenes}. ` +
    "The data shows little relation between spliced and unspliced counts."
  );
}

/** For what cannot be made without velocities. Elsewhere, having too few genes is a finding. */
export function requireVelocityGenes(fit: Pick<KeptFit, "slopes">): void {
  const shortage = tooFewGenes(fit);
  if (shortage) throw new InputError(shortage);
}

export function wholeFitKey(run: Run, name: Method): unknown[] {
  return ["fit", methodOfWhole(run, name)];
}

export async function wholeFit(run: Run, name: Method, ticks?: Ticks): Promise<KeptFit> {
  const sample = await wholeSample(run);
  return run.cached(wholeFitKey(run, name), () => fitOf(run, sample, name, { ticks }));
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
  const needsRoot = only.includes("pseudotime") || methods.some((name) => traits[name].hasTime && !traits[name].root);
  const withRoot = needsRoot && method === geneMethod(run.options) && rootRuleOf(run.options) === "inferred";
  return fieldOf(run, await wholeSample(run), (await wholeFit(run, method)).velocities, method, await map, withRoot);
}
