// Whether a method's velocities hold any direction beyond what it gives the resting twins.
import { range } from "../../arrays.js";
import type { Boundary, Excess, Signal } from "../../core/direction.js";
import type { Graph, MethodOptions, Points, Velocities } from "../../core/fit.js";
import { overSeeds } from "../coherence.js";
import { geneMethod } from "../method-traits.js";
import type { Method } from "../options.js";
import type { CellMap, Distribution } from "../results.js";
import { priority, type Run } from "../run.js";
import { builtIn, type Contender, type WholeFit } from "../selection/contenders.js";
import { withGenes } from "../velocities.js";
import { isCalled, type MethodSignal, type RestingFields } from "./results.js";
import { twinOf } from "./twins.js";

export type Compared = Pick<Contender, "name" | "key" | "whole" | "twins" | "sharesTime">;

/** A fit beside its twins' fits, with the test of their difference. */
export interface Tested {
  /** The method's own, which the map shows. */
  own: Excess;
  /** What the tests use: the same, or the excess of the method `judgedBy`. */
  excess: Excess;
  judgedBy?: Method;
  neighbours: Graph;
  method: MethodOptions;
  signal: Signal;
  /** What it depends on. */
  key: unknown[];
}

export function signalIn(
  run: Run,
  excess: Excess,
  neighbours: Graph,
  labels = run.cells.group,
  count = run.groups.names.length,
): Promise<Signal> {
  return run.task(priority.signal, "directedSignal", excess, neighbours, labels, count, run.options.seed);
}

/** Two twins differ by nothing but chance, so a signal between their fits is one that the method makes itself. */
async function agreesAtRest(
  run: Run,
  [fit, neighbours, method]: WholeFit["directed"],
  twins: Velocities[],
): Promise<boolean> {
  if (twins.length < 2) return true;
  const inTwins = twins.map(({ genes }) => new Set(genes));
  const shared = withGenes(fit, (gene) => inTwins.every((genes) => genes.has(gene)));
  const [first, second] = await Promise.all(
    twins.map((twin) => run.task(priority.signal, "excessOver", shared, [twin], method)),
  );
  return isCalled((await signalIn(run, { ...first, velocity: second.resting }, neighbours)).p);
}

/** Nothing for an outside method that was not fitted on whole counts and on a twin. */
export async function testedOf(run: Run, contender: Compared): Promise<Tested | undefined> {
  const [whole, twins] = await Promise.all([contender.whole(run), contender.twins(run)]);
  if (!whole || !twins) return undefined;
  const [velocities, neighbours, method] = whole.directed;
  const reference = geneMethod(run.options);
  const key = [contender.key(run), method, run.method(reference), run.options.seed, run.groups.column];
  return run.cached(["signal", key], async () => {
    const own = await run.task(priority.signal, "excessOver", velocities, twins, method);
    const isJudged = own.genes.length > 0 && (contender.sharesTime ?? (await agreesAtRest(run, whole.directed, twins)));
    const evidence = isJudged ? await testedOf(run, builtIn(reference, run.options.dispersion)) : undefined;
    const excess = evidence ? { ...evidence.excess, judged: { ms: own.ms, velocity: own.velocity } } : own;
    const signal = await signalIn(run, excess, neighbours);
    return { own, excess, judgedBy: evidence && reference, neighbours, method, key, signal };
  });
}

/** The excess is as large as a fit and quick to cut, so only the test is cached. */
export async function withoutTopGenes(run: Run, tested: Tested): Promise<Tested & { topGenes: Uint32Array }> {
  const key = [...tested.key, "without top genes"];
  const { excess, topGenes } = await run.task(priority.signal, "withoutTopGenes", tested.excess);
  const signal = await run.cached(["signal", key], () => signalIn(run, excess, tested.neighbours));
  return { ...tested, excess, topGenes, key, signal };
}

export function labelledGroups({ groups }: Run): number {
  return groups.ungrouped ?? groups.names.length;
}

/** Between the groups that `labels` gives the cells; those labelled `count` or higher are in none. */
export function flowsBetween(
  run: Run,
  tested: Tested,
  labels = run.cells.group,
  count = labelledGroups(run),
): Promise<Boundary[]> {
  const options = { seed: run.options.seed, signalP: tested.signal.p };
  return run.task(priority.signal, "boundaryFlows", tested.excess, tested.neighbours, labels, count, options);
}

export function asPoints({ coordinates }: CellMap): Points {
  return { dimensions: 2, coordinates };
}

export function restingArrows(run: Run, tested: Tested, map: CellMap, ofExcess: boolean): Promise<Points> {
  const { own, neighbours, method, key } = tested;
  return run.cached(["resting arrows", key, map.name, ofExcess], () =>
    run.task(priority.checks, "restingArrows", own, neighbours, asPoints(map), method, ofExcess),
  );
}

async function fieldsOf(run: Run, tested: Tested, map: CellMap): Promise<RestingFields> {
  const gridOf = (arrows: Points) => run.core.arrowGrid(asPoints(map), arrows);
  const [resting, excess] = await Promise.all([false, true].map((kind) => restingArrows(run, tested, map, kind)));
  const isSupported = map.coordinates.map((_, at) =>
    Number(isCalled(tested.signal.groups[run.cells.group[at >> 1]].adjustedP)),
  );
  const support = gridOf({ dimensions: 2, coordinates: isSupported }).dx;
  return { resting: gridOf(resting), excess: gridOf(excess), support };
}

export async function signalOf(
  run: Run,
  contender: Contender,
  map: Promise<CellMap>,
): Promise<MethodSignal | undefined> {
  const tested = await testedOf(run, contender);
  if (!tested) return undefined;
  const [{ signal, topGenes }, fields] = await Promise.all([
    withoutTopGenes(run, tested),
    fieldsOf(run, tested, await map),
  ]);
  return {
    ...tested.signal,
    genes: tested.own.genes.length,
    judgedBy: tested.judgedBy,
    topGenes,
    withoutTopGenes: signal,
    fields,
  };
}

/** Of the first twin, averaged over its splits as the data's coherence is. */
export async function restingCoherence(run: Run, contender: Contender): Promise<Distribution | undefined> {
  const splits = Math.min(contender.twinSplits, run.options.seeds);
  if (splits === 0) return undefined;
  const twin = await twinOf(run, 0);
  const seeds = await Promise.all(range(splits).map((replicate) => contender.seed(twin, replicate)));
  const { median, byGroup } = overSeeds(
    run,
    seeds.map(({ cell }) => cell),
  );
  return { median, byGroup };
}
