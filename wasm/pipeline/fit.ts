// One method's fit of one sample.
import { positionsWhere } from "../model/arrays.js";
import { InputError } from "../model/errors.js";
import { blocksByTask, geneMethod, referenceMethod, traits } from "../model/method-traits.js";
import { geneNamed } from "../model/names.js";
import { needsOrder } from "../model/needs.js";
import type { Method } from "../model/options.js";
import { rootRuleOf } from "../model/pseudotime-options.js";
import type { Directed, Field, KeptFit, MethodOptions, Prepared, Velocities } from "../runtime/core.js";
import type { TaskProgress } from "../runtime/pool.js";
import type { Ticks } from "../runtime/progress.js";
import { asPoints } from "./map.js";
import { namedRootRegion } from "./named-roots.js";
import type { CellMap } from "./results.js";
import { type Run, wholeSample } from "./run.js";
import { prepared, type Sample } from "./samples.js";
import { type Pacing, priority, step, type Work } from "./step.js";
import { joinedFit } from "./velocities.js";

/** All that a fit depends on besides its sample. */
export interface Model extends MethodOptions {
  name: Method;
  /** How many cells the whole analysis has, which sets the blocks of genes and how many velocities are kept. */
  analysedCells: number;
  /** For a method that is directed by a root: cells of the file, a marker gene, or the model to infer it by. */
  root?: { cells: Uint32Array } | { gene: number } | { inferredBy: Model };
}

function rootFor(run: Run, name: Method): Model["root"] {
  const { rootGene } = run.options;
  const named = namedRootRegion(run);
  if (named) return { cells: named.map((cell) => run.cells.index[cell]) };
  if (rootGene !== undefined) return { gene: geneNamed(run.shared.annotations, rootGene) };
  return traits[name].root === "any" ? { inferredBy: modelOf(run, referenceMethod(run.options)) } : undefined;
}

export function modelOf(run: Run, name: Method): Model {
  return { ...run.method(name), analysedCells: run.cells.index.length, root: traits[name].root && rootFor(run, name) };
}

/** Arrows, flows and the like need all of their genes in one worker, so large data keeps only the fastest, and vast data none. */
const mostKeptGenes = 250;

/** Velocity genes, as positions among the fitted ones. */
export function fastestGenes({ slopes, speed }: KeptFit, most: number): Uint32Array {
  return positionsWhere(slopes.used, Boolean)
    .sort((a, b) => speed[b] - speed[a])
    .slice(0, most);
}

/** A slow model's velocities cannot be computed again for a file, so they are always kept. */
export function keepsAllGenes({ core }: Work, { name, analysedCells }: Model): boolean {
  return traits[name].slow || analysedCells <= core.largeDataCells;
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
export function farEnd({ core }: Work, { preprocessed: { scores } }: Prepared): Uint32Array {
  const [farthest] = core.cellsAround(scores, 0).slice(-1);
  return core.cellsAround(scores, farthest).slice(0, cellsAtFarEnd).sort();
}

interface FitPacing extends Pacing {
  /** How many trainings share the ticks. */
  among?: number;
  /** The genes whose velocities large data keeps, in place of the fastest. */
  kept?: Uint32Array;
  /** The sample's fit by the model that infers the root, if it is at hand. */
  rootFit?: KeptFit;
}

async function startingRegion(work: Work, sample: Prepared, { root }: Model, { order, rootFit }: FitPacing) {
  if (!root) return new Uint32Array();
  if ("gene" in root) return work.task(order, "markerRegion", sample, root.gene);
  if ("cells" in root) {
    const members = new Set(root.cells);
    return positionsWhere(sample.selection.cells ?? [], (cell) => members.has(cell));
  }
  const { velocities } = rootFit ?? (await fitOf(work, sample, root.inferredBy, { order }));
  if (velocities.genes.length < fewestVelocityGenes) return farEnd(work, sample);
  return work.task(order, "inferredRoot", directed(sample, velocities, root.inferredBy));
}

export function directed({ preprocessed }: Prepared, velocities: Velocities, method: MethodOptions): Directed {
  return { velocities, neighbours: preprocessed.neighbours, method };
}

export async function fitOf(work: Work, sample: Prepared, model: Model, pacing: FitPacing): Promise<KeptFit> {
  const { order, ticks, among = 1, kept } = pacing;
  const { genes: all } = sample.preprocessed;
  if (traits[model.name].trained) {
    const region = await startingRegion(work, sample, model, pacing);
    const onLoss = ticks?.training(among);
    const onProgress = (progress: TaskProgress) => "loss" in progress && onLoss?.(progress.loss);
    return work.shared.pool.run({ ...work.urgency(order), onProgress }, "keptFit", sample, all, model, region);
  }
  const inBlocks = async (genes: Uint32Array, withVelocities: boolean, counted?: Ticks): Promise<KeptFit> => {
    const tasks = blocksByTask(genes, model.analysedCells, model.name).map((blocks) =>
      work.task(order, "keptFits", sample, blocks, model, withVelocities),
    );
    return joinedFit((await (counted?.all(tasks) ?? Promise.all(tasks))).flat());
  };
  const fit = await inBlocks(all, keepsAllGenes(work, model), ticks);
  const fastest = fastestGenes(fit, mostKeptGenes);
  if (keepsAllGenes(work, model) || fastest.length === 0 || model.analysedCells > work.core.vastDataCells) return fit;
  return { ...fit, velocities: (await inBlocks(kept ?? fastest.map((at) => all[at]).sort(), true)).velocities };
}

/** Says that a fit has too few velocity genes for a direction, if it has. */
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

export interface Fitting {
  sample: Sample;
  model: Model;
}

export const cachedFit = step(async (work, { sample, model }: Fitting, { ticks }): Promise<KeptFit> => {
  const { root } = model;
  const rootFit = root && "inferredBy" in root ? await cachedFit(work, { sample, model: root.inferredBy }) : undefined;
  return fitOf(work, await prepared(work, sample, priority.fit), model, { order: priority.fit, ticks, rootFit });
});

/** Only the fit on all counts measures veloVI's extrinsic uncertainty. */
export function wholeFitting(run: Run, name: Method): Fitting {
  const model = modelOf(run, name);
  const extrinsic = run.options.extrinsic && name.startsWith("velovi");
  return { sample: run.whole, model: { ...model, training: model.training && { ...model.training, extrinsic } } };
}

export async function wholeFit(run: Run, name: Method, ticks?: Ticks): Promise<KeptFit> {
  await wholeSample(run);
  return cachedFit(run, wholeFitting(run, name), { order: priority.fit, ticks });
}

export async function wholeDirected(run: Run, name: Method): Promise<Directed> {
  run.requireNotVast();
  return directed(await wholeSample(run), (await wholeFit(run, name)).velocities, run.method(name));
}

export async function wholeField(run: Run, method: Method, map: Promise<CellMap>): Promise<Field> {
  const { options } = run;
  const hasTime = [...options.methods, geneMethod(options)].some((name) => traits[name].hasTime && !traits[name].root);
  const needsRoot = needsOrder(options) || hasTime;
  const withRoot = needsRoot && method === referenceMethod(options) && rootRuleOf(options) === "inferred";
  return run.cachedTask(priority.fit, "field", await wholeDirected(run, method), asPoints(await map), withRoot);
}
