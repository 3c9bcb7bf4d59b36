// Whether a method's velocities hold any direction beyond what it gives the resting twins.
import type { Boundary, Excess, Signal } from "../../core/direction.js";
import type { Graph, MethodOptions, Points } from "../../core/fit.js";
import type { CellMap, Distribution } from "../results.js";
import { priority, type Run } from "../run.js";
import type { Contender } from "../selection/contenders.js";
import { isCalled, type MethodSignal, type RestingFields } from "./results.js";
import { twinOf } from "./twins.js";

export type Compared = Pick<Contender, "name" | "key" | "whole" | "twins">;

/** A fit beside its twins' fits, with the test of their difference. */
export interface Tested {
  excess: Excess;
  neighbours: Graph;
  method: MethodOptions;
  signal: Signal;
  /** What it depends on. */
  key: unknown[];
}

function signalIn(run: Run, excess: Excess, neighbours: Graph): Promise<Signal> {
  const { cells, groups, options } = run;
  return run.task(
    priority.signal,
    "directedSignal",
    excess,
    neighbours,
    cells.group,
    groups.names.length,
    options.seed,
  );
}

/** Nothing for an outside method that was not fitted on whole counts and on a twin. */
export async function testedOf(run: Run, contender: Compared): Promise<Tested | undefined> {
  const [whole, twins] = await Promise.all([contender.whole(run), contender.twins(run)]);
  if (!whole || !twins) return undefined;
  const [velocities, neighbours, method] = whole.directed;
  const key = [contender.key, method, run.options.seed, run.groups.column];
  return run.cached(["signal", key], async () => {
    const excess = await run.task(priority.signal, "excessOver", velocities, twins, method);
    return { excess, neighbours, method, key, signal: await signalIn(run, excess, neighbours) };
  });
}

export function withoutTopGenes(run: Run, tested: Tested): Promise<Tested & { topGenes: Uint32Array }> {
  const key = [...tested.key, "without top genes"];
  return run.cached(["signal", key], async () => {
    const { excess, topGenes } = await run.task(priority.signal, "withoutTopGenes", tested.excess);
    return { ...tested, excess, topGenes, key, signal: await signalIn(run, excess, tested.neighbours) };
  });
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
  const { excess, neighbours, method, key } = tested;
  return run.cached(["resting arrows", key, map.name, ofExcess], () =>
    run.task(priority.checks, "restingArrows", excess, neighbours, asPoints(map), method, ofExcess),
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
  return { ...tested.signal, genes: tested.excess.genes.length, topGenes, withoutTopGenes: signal, fields };
}

/** Of one split of the first twin. */
export async function restingCoherence(run: Run, contender: Contender): Promise<Distribution | undefined> {
  if (contender.hasTwinHalves === false) return undefined;
  const { median, byGroup } = run.measure((await contender.seed(await twinOf(run, 0), 0)).cell);
  return { median, byGroup };
}
