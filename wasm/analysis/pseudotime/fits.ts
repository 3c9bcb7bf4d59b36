// One pseudotime fit, of all cells or of a draw.
import { positionsWhere, range, scattered } from "../../arrays.js";
import type { Nodes, Ordering } from "../../core/pseudotime.js";
import { InputError } from "../../errors.js";
import { fitOf, requireVelocityGenes, type Sample, tooFewGenes, wholeFit, wholeSample } from "../fit.js";
import { geneMethod } from "../method-traits.js";
import type { CellMap } from "../results.js";
import { priority, type Run } from "../run.js";
import { asFailure } from "../selection/contenders.js";
import { allCells, type Draw } from "./draws.js";
import { markerRegion, namedEndRegion } from "./named-roots.js";
import type { Trajectory } from "./options.js";
import { type RootRegion, redoesRoot, rootRegion } from "./roots.js";

/** What all fits of one analysis share. */
export interface Plan {
  run: Run;
  root: RootRegion;
  nodes: Nodes & { names: string[]; clustered: boolean };
  /** With a root cell: the cells that stand in for it where it is not drawn, nearest first. */
  standIns?: Uint32Array;
  key: unknown;
}

export type Fitted = Omit<Ordering, "failure">;
export type Outcome = Fitted | { failure: string };

/** A computed cluster has about this many cells at the least. */
const cellsPerCluster = 10;
/** With more cells than this outside them, the groups no longer trace the trajectory. */
const mostUngroupedShare = 0.1;

export async function nodesOf(run: Run): Promise<Plan["nodes"]> {
  const { names, ungrouped } = run.groups;
  const labelled = names.slice(0, ungrouped);
  const { perGroup, index } = run.cells;
  const isCovered = (perGroup[labelled.length] ?? 0) <= mostUngroupedShare * index.length;
  if (isCovered && labelled.filter((_, group) => perGroup[group] > 0).length > 1)
    return { ofCell: run.cells.group, count: labelled.length, names: labelled, clustered: false };
  const { seed, clusters } = run.options;
  const count = Math.max(2, Math.min(clusters, Math.floor(run.cells.index.length / cellsPerCluster)));
  const nodes = await run.cached(["clusters", count, seed], async () =>
    run.task(priority.checks, "kMeans", (await wholeSample(run)).preprocessed.scores, count, seed),
  );
  return { ...nodes, names: range(nodes.count).map((node) => `Cluster ${node + 1}`), clustered: true };
}

export async function planOf(run: Run, map: Promise<CellMap>): Promise<Plan> {
  const [root, nodes, { preprocessed }] = await Promise.all([rootRegion(run, map), nodesOf(run), wholeSample(run)]);
  const { rootCell, seed, clusters } = run.options;
  return {
    run,
    root,
    nodes,
    standIns: rootCell === undefined ? undefined : run.core.cellsAround(preprocessed.scores, root.region[0]),
    key: [root.key, run.groups.column, nodes.clustered && [clusters, seed]],
  };
}

function trajectoryKey({ run }: Plan, trajectory: Trajectory): unknown {
  return trajectory === "velocity" ? [run.method(geneMethod(run.options)), run.options.end] : trajectory;
}

/** Names a fit of a draw in the cache. */
export function refitKey(plan: Plan, draw: Draw): unknown[] {
  const { trajectory, holdPreprocessing } = plan.run.options;
  return [plan.key, trajectoryKey(plan, trajectory), redoesRoot(plan.run), holdPreprocessing, draw.key];
}

export function refitsVelocities(run: Run): boolean {
  return run.options.trajectory === "velocity" || (redoesRoot(run) && run.options.rootGene === undefined);
}

/** Why velocity pseudotime cannot be had, if that is the trajectory and it cannot. */
export async function missingVelocities(run: Run): Promise<string | undefined> {
  const shortage = run.options.trajectory === "velocity" && tooFewGenes(await wholeFit(run, geneMethod(run.options)));
  return shortage
    ? `There is no velocity pseudotime. ${shortage} The other trajectories need no velocities.`
    : undefined;
}

/** Numbers a draw's fit like all cells. */
function renumbered({ trajectory, root, cellForest, ...rest }: Fitted, cells: Uint32Array, all: number): Fitted {
  const held = new Uint8Array(all);
  for (const cell of cells) held[cell] = 1;
  const [from, to] = [cellForest.from, cellForest.to].map((ends) => ends.map((at) => cells[at]));
  const end = trajectory.end === undefined ? undefined : cells[trajectory.end];
  return {
    ...rest,
    trajectory: { time: scattered(trajectory.time, cells, all), lineages: [], end },
    root: cells[root],
    cellForest: { held, from, to },
  };
}

async function ordered(plan: Plan, sample: Sample, cells: Uint32Array, trajectory: Trajectory): Promise<Fitted> {
  const { run, nodes, standIns } = plan;
  const { rootGene } = run.options;
  const method = geneMethod(run.options);
  const isWhole = sample.key === "whole";
  const redone = !isWhole && redoesRoot(run);
  const inferRoot = redone && rootGene === undefined;
  const drawnOf = (region: Uint32Array): Uint32Array => {
    const members = new Set(region);
    return positionsWhere(cells, (cell) => members.has(cell));
  };
  const rootOfDraw = async (): Promise<Uint32Array> => {
    if (redone && rootGene !== undefined) return markerRegion(run, sample, rootGene);
    const drawn = new Set(standIns && cells);
    return drawnOf(standIns ? Uint32Array.of(standIns.find((cell) => drawn.has(cell)) ?? 0) : plan.root.region);
  };
  const fitted = async () => {
    const fit = isWhole ? await wholeFit(run, method) : await fitOf(run, sample, method);
    requireVelocityGenes(fit);
    return { velocities: fit.velocities, method: run.method(method) };
  };
  const end = trajectory === "velocity" ? namedEndRegion(run) : undefined;
  const options = {
    trajectory,
    nodes: { ofCell: cells.map((cell) => nodes.ofCell[cell]), count: nodes.count },
    recluster: nodes.clustered && !isWhole,
    rootRegion: await rootOfDraw(),
    inferRoot,
    endRegion: end && drawnOf(end),
  };
  const velocities = trajectory === "velocity" || inferRoot ? await fitted() : undefined;
  const { failure, ...fit } = await run.task(sample.order, "orderCells", sample.preprocessed, options, velocities);
  if (failure) throw new InputError(failure);
  return fit;
}

export function fullFit(plan: Plan, trajectory: Trajectory): Promise<Outcome> {
  const { run } = plan;
  return run.cached(["ordering", plan.key, trajectoryKey(plan, trajectory)], async () =>
    ordered(plan, { ...(await wholeSample(run)), order: priority.checks }, allCells(run), trajectory).catch(asFailure),
  );
}

export function fitOfDraw(plan: Plan, draw: Draw): Promise<Outcome> {
  const { run } = plan;
  const fit = async (): Promise<Fitted> => {
    // Ahead of other draws' preprocessing, so that few draws are in memory at once.
    const sample = { ...(await draw.sample()), order: priority.pseudotime - 0.5 };
    const found = await ordered(plan, sample, draw.cells, run.options.trajectory);
    return renumbered(found, draw.cells, run.cells.index.length);
  };
  return fit().catch(asFailure);
}
