// Genes along an order of the cells that the other half of the counts gave.
import { positionsWhere } from "../../model/arrays.js";
import { geneNamed } from "../../model/names.js";
import { needsFates } from "../../model/needs.js";
import { asFailure } from "../../pipeline/contenders.js";
import { countedIn, crossTested, independentHalf } from "../../pipeline/cross-testing.js";
import { allCells } from "../../pipeline/draws.js";
import type { CellMap } from "../../pipeline/results.js";
import type { Run } from "../../pipeline/run.js";
import { prepared } from "../../pipeline/samples.js";
import { priority } from "../../pipeline/step.js";
import type { GeneTests } from "../../runtime/core.js";
import { driversOf } from "../fates/drivers.js";
import { leadingGenes } from "../fates/results.js";
import { isTerminal, orderOfAll, type Plan, planOf, rulesOf } from "../pseudotime/fits.js";
import { rootDoubt } from "../pseudotime/orientation.js";
import { referenceOf } from "../pseudotime/refits.js";
import { listedDrivers, mappedGenes, type TrendCurves, type Trends } from "./results.js";

/** The other trajectories lean on the groups or on velocities, and the groups may have come from all counts. */
const trajectory = "diffusion";

/** Missing for every cell if the half gives no order. */
async function timeInHalf(plan: Plan, half: number): Promise<Float32Array> {
  const { run } = plan;
  const inputs = { sample: independentHalf(run, half), rules: rulesOf(plan, trajectory, false) };
  const found = await orderOfAll(run, inputs).catch(asFailure);
  return "failure" in found ? new Float32Array(run.cells.index.length).fill(Number.NaN) : found.trajectory.time;
}

export async function curvesOf(run: Run, map: Promise<CellMap>, wanted: number[]): Promise<TrendCurves> {
  const plan = await planOf(run, map);
  const [{ tree }, halves, times] = await Promise.all([
    referenceOf(plan, trajectory),
    Promise.all([0, 1].map((half) => prepared(run, independentHalf(run, half), priority.coherence))),
    Promise.all([1, 0].map((half) => timeInHalf(plan, half))),
  ]);
  const paths = tree.lineages.filter((path) => isTerminal(plan, path.at(-1)));
  const members = paths.map((path) => positionsWhere(tree.node, (node) => path.includes(node)));
  const genes = Uint32Array.from(new Set(wanted)).sort();
  const lineages = members.length > 0 ? members : [allCells(run)];
  const curves = await run.cachedTask(priority.checks, "trendCurves", halves.map(countedIn), times, genes, lineages);
  return { genes, lineages: curves.map((own, at) => ({ ...own, node: paths.at(at)?.at(-1) })) };
}

function leading(tests: GeneTests, most: number): number[] {
  return leadingGenes(tests)
    .slice(0, most)
    .map((at) => tests.genes[at]);
}

export async function trendsOf(run: Run, map: Promise<CellMap>, advance: (share: number) => void): Promise<Trends> {
  const { core, options, shared } = run;
  const plan = await planOf(run, map);
  const {
    trajectory: { time },
    unreachable,
  } = await referenceOf(plan, trajectory);
  const ofHalf = async (half: number) => core.powersOfRank(await timeInHalf(plan, half));
  const [found, drivers, doubt] = await Promise.all([
    crossTested(run, { ofHalf, ofWhole: core.powersOfRank(time), jointly: true }, advance),
    needsFates(options) ? driversOf(run, () => {}) : undefined,
    rootDoubt(plan, time),
  ]);
  const tests = await run.cachedTask(priority.checks, "trendTests", ...found);
  const drawn = [
    ...leading(tests, mappedGenes),
    ...(drivers ?? []).flatMap((own) => leading(own, listedDrivers)),
    ...(options.pick ?? []).map((name) => geneNamed(shared.annotations, name)),
  ];
  const clusters = plan.nodes.clustered ? plan.nodes.names : undefined;
  return { ...tests, oriented: doubt === undefined, unreachable, clusters, curves: await curvesOf(run, map, drawn) };
}
