// The genes whose expression in one half goes with a fate that was found in the other.
import { crossTested, independentHalf } from "../../pipeline/cross-testing.js";
import { allCells } from "../../pipeline/draws.js";
import type { Run } from "../../pipeline/run.js";
import { prepared } from "../../pipeline/samples.js";
import { priority } from "../../pipeline/step.js";
import type { GeneTests } from "../../runtime/core.js";
import { chancesUnder, type Plan, planOf, transitionsOf } from "./walks.js";

/** The groups may have been clustered from all counts, so each half sorts the cells into them afresh. */
async function chancesInHalf(plan: Plan, half: number): Promise<Float32Array[]> {
  const { run, nodes } = plan;
  const sample = independentHalf(run, half);
  const [{ preprocessed }, steps] = await Promise.all([
    prepared(run, sample, priority.coherence),
    transitionsOf(run, { sample, cells: allCells(run), keep: true }),
  ]);
  const withUngrouped = { ofCell: nodes.ofCell, count: nodes.count + 1 };
  const { ofCell } = await run.cachedTask(priority.checks, "byNearestCentre", preprocessed.scores, withUngrouped);
  return chancesUnder(plan, steps, ofCell);
}

/** Nothing unless there are two fates to tell apart. */
export async function driversOf(run: Run, advance: (share: number) => void): Promise<GeneTests[] | undefined> {
  const plan = await planOf(run);
  const ofWhole = plan.transitions && plan.terminals.length > 1 ? await chancesUnder(plan, plan.transitions) : [];
  if (ofWhole.length === 0) return undefined;
  const ofHalf = (half: number) => chancesInHalf(plan, half);
  const tests = await crossTested(run, { ofHalf, ofWhole, jointly: false }, advance);
  return Promise.all(ofWhole.map((_, fate) => run.cachedTask(priority.checks, "driverTests", ...tests, fate)));
}
