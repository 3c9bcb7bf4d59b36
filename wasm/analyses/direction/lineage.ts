// Net flow between groups, and whether it keeps its sign along one lineage.
import { InputError, listed } from "../../model/errors.js";
import { fewestCellsInGroup, groupNamed, namesIn } from "../../model/groups.js";
import { flowAlong } from "../../pipeline/calls.js";
import type { ByMethod } from "../../pipeline/results.js";
import type { Run } from "../../pipeline/run.js";
import {
  byNamedGroups,
  type Compared,
  flowsBetween,
  type Labelling,
  labelling,
  signalWithoutTopGenes,
  type Tested,
  testedMethod,
  testedOf,
} from "../../pipeline/signal-test.js";
import { priority, step } from "../../pipeline/step.js";
import type { Boundary, Flow } from "../../runtime/core.js";
import type { Advance } from "../analysis.js";
import { type LineageFit, perturbations, stepsOf, type TestedLineage } from "./results.js";
import { type Trial, trialsOf } from "./trials.js";

/** Under the first method. */
export async function flowsOf(run: Run): Promise<Boundary[]> {
  return flowsBetween(run, await testedMethod(run, run.options.methods[0]), byNamedGroups(run));
}

export async function otherFlowsOf(run: Run, others: Compared[]): Promise<ByMethod<Boundary[]>> {
  const found = others.map(async (other) => {
    const tested = await testedOf(run, other);
    return [other.name, tested && (await flowsBetween(run, tested, byNamedGroups(run)))];
  });
  return Object.fromEntries(await Promise.all(found));
}

const flowsOfOtherGenes = step(async (work, [tested, all, { labels, count, seed }]: [Tested, Labelling, Labelling]) => {
  const signalP = (await signalWithoutTopGenes(work, [tested, all])).signal.p;
  const { excess } = await work.task(priority.signal, "withoutTopGenes", tested.excess);
  return work.task(priority.signal, "boundaryFlows", excess, tested.neighbours, labels, count, { seed, signalP });
});

export async function flowsWithoutTopGenes(run: Run): Promise<Boundary[]> {
  return flowsOfOtherGenes(run, [await testedMethod(run, run.options.methods[0]), labelling(run), byNamedGroups(run)]);
}

/** An entry is a group, or several with commas or arrows between them. A real name wins. */
export function lineageOf({ options, groups, cells }: Run): number[] {
  const names = (options.lineage ?? []).flatMap((entry) => namesIn(entry, groups.names));
  const lineage = names.map((name) => groupNamed(groups, name));
  const steps = stepsOf(lineage);
  const pairs = new Set(steps.map((step) => String(step.toSorted())));
  const hasIdleBranch = lineage.some((group) => !steps.flat().includes(group));
  if (lineage.length > 0 && (hasIdleBranch || pairs.size < steps.length || steps.some(([from, to]) => from === to)))
    throw new InputError(
      `A lineage (--lineage) needs two or more different groups, and no boundary twice, not ${listed(names)}. Name a group again only to branch from it, or to close a loop.`,
    );
  const empty = names.filter((_, at) => cells.perGroup[lineage[at]] === 0);
  if (empty.length > 0)
    throw new InputError(`The lineage (--lineage) passes through ${listed(empty)}, where no cell is analysed.`);
  const small = names.filter((_, at) => cells.setAside?.includes(lineage[at]));
  if (small.length > 0)
    throw new InputError(
      `The lineage (--lineage) passes through ${listed(small)}, with fewer than the ${fewestCellsInGroup} cells that a flow needs.`,
    );
  return lineage;
}

function along(lineage: number[], boundaries: Boundary[]): Flow[] {
  return stepsOf(lineage).map(([from, to]) => {
    const found = flowAlong(boundaries, from, to);
    if (!found) return { net: Number.NaN, raw: Number.NaN, p: Number.NaN, adjustedP: Number.NaN, null: Number.NaN };
    return { net: found.net, raw: found.raw, p: found.p, adjustedP: found.adjustedP, null: found.null };
  });
}

async function refitted(lineage: number[], { flows, ...about }: Trial): Promise<LineageFit> {
  const found = await flows();
  return "failure" in found
    ? { ...about, flows: along(lineage, []), ...found }
    : { ...about, flows: along(lineage, found) };
}

export async function lineageStage(run: Run, outside: Compared[], advance: Advance): Promise<void> {
  const groups = lineageOf(run);
  const [flows, trials] = await Promise.all([flowsOf(run), trialsOf(run, groups, outside)]);
  const full = along(groups, flows);
  const done: TestedLineage["columns"] = [];
  const show = (share: number): void =>
    advance(share, (findings) => {
      findings.lineage = { groups, full, columns: done.filter(Boolean) };
    });
  show(0.01);
  const count = Object.values(trials).flat().length;
  await Promise.all(
    perturbations.map(async (perturbation, at) => {
      if (trials[perturbation].length === 0) return;
      const fits = await Promise.all(
        trials[perturbation].map((trial) => refitted(groups, trial).finally(() => advance(0.99 / count))),
      );
      done[at] = {
        perturbation,
        fits,
        tallies: full.map((flow, boundary) =>
          run.core.signTally(
            flow,
            fits.map((fit) => fit.flows[boundary]),
          ),
        ),
      };
      show(0);
    }),
  );
}
