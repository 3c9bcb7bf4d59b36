// Whether a method's velocities hold any direction beyond what it gives the resting twins.
import { referenceMethod } from "../model/method-traits.js";
import type { Method } from "../model/options.js";
import type { Boundary, Directed, Excess, Graph, MethodOptions, Points, Signal, Velocities } from "../runtime/core.js";
import { isCalled } from "./calls.js";
import { builtIn, type Contender } from "./contenders.js";
import { asPoints } from "./map.js";
import type { CellMap } from "./results.js";
import type { Run } from "./run.js";
import { priority, step, type Work } from "./step.js";
import { withGenes } from "./velocities.js";

export type Compared = Pick<Contender, "name" | "whole" | "twins" | "sharesTime">;

/** A fit beside its twins' fits, with the test of their difference. */
export interface Tested {
  /** The method's own excess, which the map shows. */
  own: Excess;
  /** What the tests use: the same, or the excess of the method `judgedBy`. */
  excess: Excess;
  judgedBy?: Method;
  neighbours: Graph;
  method: MethodOptions;
  signal: Signal;
}

/** Each cell's label, and the seed of the random signs. Cells labelled `count` or higher are in no group. */
export interface Labelling {
  labels: Uint32Array;
  count: number;
  seed: number;
}

export function labelling(run: Run, labels = run.cells.group, count = run.groups.names.length): Labelling {
  return { labels, count, seed: run.options.seed };
}

/** Cells with no group are on neither side of any boundary. */
export function byNamedGroups(run: Run): Labelling {
  const { ofCell, count } = run.namedGroups;
  return labelling(run, ofCell, count);
}

export function signalIn(
  work: Work,
  excess: Excess,
  neighbours: Graph,
  { labels, count, seed }: Labelling,
): Promise<Signal> {
  return work.cachedTask(priority.signal, "directedSignal", excess, neighbours, labels, count, seed);
}

/** Two twins differ by nothing but chance, so a signal between their fits is one that the method makes itself. */
const agreesAtRest = step(
  async (work, { fit, twins, groups }: { fit: Directed; twins: Velocities[]; groups: Labelling }) => {
    if (twins.length < 2) return true;
    const inTwins = twins.map(({ genes }) => new Set(genes));
    const common = withGenes(fit.velocities, (gene) => inTwins.every((genes) => genes.has(gene)));
    const [first, second] = await Promise.all(
      twins.map((twin) => work.task(priority.signal, "excessOver", common, [twin], fit.method)),
    );
    return isCalled((await signalIn(work, { ...first, velocity: second.resting }, fit.neighbours, groups)).p);
  },
);

/** Nothing for an outside method that was not fitted on whole counts and on a twin. */
export async function testedOf(run: Run, contender: Compared): Promise<Tested | undefined> {
  const [whole, twins] = await Promise.all([contender.whole(run), contender.twins(run)]);
  if (!whole || !twins) return undefined;
  const { velocities, neighbours, method } = whole.directed;
  const groups = labelling(run);
  const own = await run.cachedTask(priority.signal, "excessOver", velocities, twins, method);
  const isJudged =
    own.genes.length > 0 && (contender.sharesTime ?? (await agreesAtRest(run, { fit: whole.directed, twins, groups })));
  const judgedBy = isJudged ? referenceMethod(run.options) : undefined;
  const excess = judgedBy
    ? { ...(await testedMethod(run, judgedBy)).excess, judged: { ms: own.ms, velocity: own.velocity } }
    : own;
  return { own, excess, judgedBy, neighbours, method, signal: await signalIn(run, excess, neighbours, groups) };
}

export function testedMethod(run: Run, name: Method): Promise<Tested> {
  return testedOf(run, builtIn(name)) as Promise<Tested>;
}

/** The same test without the genes of the largest excess. What is left is as large as a fit, and so is not kept. */
export const signalWithoutTopGenes = step(
  async (work, [{ excess: all, neighbours }, { labels, count, seed }]: [Tested, Labelling]) => {
    const { excess, topGenes } = await work.task(priority.signal, "withoutTopGenes", all);
    return {
      topGenes,
      signal: await work.task(priority.signal, "directedSignal", excess, neighbours, labels, count, seed),
    };
  },
);

export function flowsBetween(work: Work, tested: Tested, { labels, count, seed }: Labelling): Promise<Boundary[]> {
  const options = { seed, signalP: tested.signal.p };
  return work.cachedTask(priority.signal, "boundaryFlows", tested.excess, tested.neighbours, labels, count, options);
}

export function restingArrows(
  work: Work,
  { own, neighbours, method }: Tested,
  map: CellMap,
  ofExcess: boolean,
): Promise<Points> {
  // After the tests, which are longer and cannot be shared among workers.
  return work.cachedTask(priority.signal + 0.1, "restingArrows", own, neighbours, asPoints(map), method, ofExcess);
}

/** At each node of the map's grid, the share of the cells nearby whose group has a signal. */
export function supportOnMap({ core, cells }: Run, { groups }: Signal, map: CellMap): Float32Array {
  const coordinates = map.coordinates.map((_, at) => Number(isCalled(groups[cells.group[at >> 1]].adjustedP)));
  return core.arrowGrid(asPoints(map), { dimensions: 2, coordinates }).dx;
}
