// One pseudotime fit, of all cells or of a draw.
import { positionsWhere, scattered } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import { referenceMethod } from "../../model/method-traits.js";
import { geneNamed } from "../../model/names.js";
import { rootRuleOf, type Trajectory } from "../../model/pseudotime-options.js";
import { asFailure, type Failure } from "../../pipeline/contenders.js";
import {
  cachedFit,
  directed,
  fitOf,
  type Model,
  modelOf,
  requireVelocityGenes,
  tooFewGenes,
  wholeFit,
} from "../../pipeline/fit.js";
import { namedEndRegion } from "../../pipeline/named-roots.js";
import { type NamedNodes, nodesOf } from "../../pipeline/nodes.js";
import type { CellMap } from "../../pipeline/results.js";
import { rootRegion } from "../../pipeline/roots.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { prepared, type Sample } from "../../pipeline/samples.js";
import { priority, step, type Work } from "../../pipeline/step.js";
import { guidanceOf } from "../../pipeline/terminals.js";
import type { Guidance, KeptFit, Ordering, Prepared } from "../../runtime/core.js";

/** What all fits of one analysis share. Cells are positions among the analysed cells. */
export interface Plan {
  run: Run;
  root: Uint32Array;
  nodes: NamedNodes;
  guidance: Guidance;
  /** With a root cell: the cells that stand in for it where it is not drawn, nearest first. */
  standIns?: Uint32Array;
}

/** All that an order depends on besides its sample. */
export interface Rules extends Omit<Plan, "run"> {
  trajectory: Trajectory;
  isRefit: boolean;
  /** Set if the fit finds its own root: from the velocities, or at a marker gene. */
  ownRoot?: "inferred" | number;
  end?: Uint32Array;
  /** Set if it needs velocities. */
  model?: Model;
}

export type Fitted = Omit<Ordering, "failure">;

export async function planOf(run: Run, map: Promise<CellMap>): Promise<Plan> {
  const [root, nodes, { preprocessed }] = await Promise.all([rootRegion(run, map), nodesOf(run), wholeSample(run)]);
  const standIns = run.options.rootCell === undefined ? undefined : run.core.cellsAround(preprocessed.scores, root[0]);
  return { run, root, nodes, guidance: await guidanceOf(run, nodes), standIns };
}

export function isTerminal({ guidance }: Plan, node = -1): boolean {
  return guidance.tips.includes(node);
}

export function redoesRoot({ options }: Run): boolean {
  return options.redoRoot && ["inferred", "gene"].includes(rootRuleOf(options));
}

export function rulesOf({ run, ...plan }: Plan, trajectory: Trajectory, isRefit: boolean): Rules {
  const { rootGene } = run.options;
  const marker = rootGene === undefined ? undefined : geneNamed(run.shared.annotations, rootGene);
  const ownRoot = isRefit && redoesRoot(run) ? (marker ?? "inferred") : undefined;
  const end = trajectory === "velocity" ? namedEndRegion(run) : undefined;
  const needsFit = trajectory === "velocity" || ownRoot === "inferred";
  return {
    ...plan,
    trajectory,
    isRefit,
    ownRoot,
    end,
    model: needsFit ? modelOf(run, referenceMethod(run.options)) : undefined,
  };
}

/** In units of one preprocessing. */
export function refitCost(run: Run): number {
  const { trajectory, rootGene } = run.options;
  const needsFit = trajectory === "velocity" || (redoesRoot(run) && rootGene === undefined);
  return 1 + (needsFit ? 2 + run.cost(referenceMethod(run.options)) : 0);
}

/** Why velocity pseudotime cannot be had, if that is the trajectory and it cannot. */
export async function missingVelocities(run: Run): Promise<string | undefined> {
  const shortage =
    run.options.trajectory === "velocity" && tooFewGenes(await wholeFit(run, referenceMethod(run.options)));
  return shortage
    ? `There is no velocity pseudotime. ${shortage} The other trajectories need no velocities.`
    : undefined;
}

/** Numbers a draw's fit like all cells. */
export function renumbered({ trajectory, root, cellForest, ...rest }: Fitted, cells: Uint32Array, all: number): Fitted {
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

/** `cells` are the sample's positions among the analysed cells. */
export async function ordered(
  work: Work,
  rules: Rules,
  sample: Prepared,
  cells: Uint32Array,
  order: number,
  whole?: KeptFit,
): Promise<Fitted> {
  const { trajectory, nodes, guidance, standIns, ownRoot, end, model } = rules;
  const drawnOf = (region: Uint32Array): Uint32Array => {
    const members = new Set(region);
    return positionsWhere(cells, (cell) => members.has(cell));
  };
  const drawn = new Set(standIns && cells);
  const root = standIns ? Uint32Array.of(standIns.find((cell) => drawn.has(cell)) ?? 0) : rules.root;
  const options = {
    trajectory,
    nodes: { ofCell: cells.map((cell) => nodes.ofCell[cell]), count: nodes.count },
    recluster: nodes.clustered && rules.isRefit,
    rootRegion: typeof ownRoot === "number" ? await work.task(order, "markerRegion", sample, ownRoot) : drawnOf(root),
    inferRoot: ownRoot === "inferred",
    endRegion: end && drawnOf(end),
    guidance,
  };
  const fit = model && (whole ?? (await fitOf(work, sample, model, { order })));
  if (fit) requireVelocityGenes(fit);
  const velocities = fit && model && directed(sample, fit.velocities, model);
  const { failure, ...found } = await work.task(order, "orderCells", sample.preprocessed, options, velocities);
  if (failure) throw new InputError(failure);
  return found;
}

export const orderOfAll = step(async (work, { sample, rules }: { sample: Sample; rules: Rules }) => {
  const fit = rules.model && (await cachedFit(work, { sample, model: rules.model }));
  const cells = Uint32Array.from(sample.cells.keys());
  return ordered(work, rules, await prepared(work, sample, priority.fit), cells, priority.checks, fit).catch(asFailure);
});

export function fullFit(plan: Plan, trajectory: Trajectory): Promise<Fitted | Failure> {
  return orderOfAll(plan.run, { sample: plan.run.whole, rules: rulesOf(plan, trajectory, false) });
}
