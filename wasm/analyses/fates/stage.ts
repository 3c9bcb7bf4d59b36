// Each cell's fates, and how they hold in refits.
import { inNameOrder, positionsWhere, range } from "../../model/arrays.js";
import { cellsPerGroup } from "../../model/groups.js";
import { traits } from "../../model/method-traits.js";
import type { Options } from "../../model/options.js";
import { calledInto, calledOutOf, joinedTo } from "../../pipeline/calls.js";
import { ofHalf, subsampleOf } from "../../pipeline/draws.js";
import type { Run } from "../../pipeline/run.js";
import { testedMethod } from "../../pipeline/signal-test.js";
import { priority } from "../../pipeline/step.js";
import { type Chances, type End, type Fate, type Fates, isCommitted, type RefitKind } from "./results.js";
import { chancesUnder, type Plan, planOf, type Walk, walksOn } from "./walks.js";

type Refits = Record<RefitKind, Walk[]>;

export function refitCounts({ seeds, refits, methods }: Options): Record<RefitKind, number> {
  return { halves: 2 * seeds, subsamples: Math.min(refits, traits[methods[0]].slow ? 5 : 20) };
}

async function refitsOf(plan: Plan, advance: (share: number) => void): Promise<Refits> {
  const { run } = plan;
  const counts = refitCounts(run.options);
  const onEach = () => advance(1 / (counts.halves + counts.subsamples));
  const [halves, subsamples] = await Promise.all([
    walksOn(plan, counts.halves, (refit) => ofHalf(run, refit), onEach),
    walksOn(plan, counts.subsamples, (refit) => subsampleOf(run, refit, run.options.fraction), onEach),
  ]);
  return { halves, subsamples };
}

function fateOf({ run: { core }, nodes, terminals }: Plan, at: number, rows: Float32Array[], refits: Refits): Fate {
  const chancesOf = (summed: (row: Float32Array) => Float32Array): Chances => {
    const [chance, graph] = rows.map(summed);
    const over = (walks: Walk[]) =>
      core.rangesByPosition(
        walks.map(({ chances }) => summed(chances[at])),
        chance.length,
      );
    return { chance, graph, halves: over(refits.halves), subsamples: over(refits.subsamples) };
  };
  const own = chancesOf((row) => row);
  return {
    node: terminals[at],
    ...own,
    byNode: chancesOf((row) => core.meansByGroup(row, nodes.ofCell, nodes.count)),
    committed: cellsPerGroup(
      nodes.ofCell.filter((node, cell) => node < nodes.count && isCommitted(own, cell)),
      nodes.count,
    ),
  };
}

function shiftFrom({ run, nodes, terminals }: Plan, graph: Float32Array[], chances: Float32Array[]): number {
  const cells = positionsWhere(nodes.ofCell, (node) => !terminals.includes(node));
  const shift = (cell: number) => graph.reduce((sum, row, at) => sum + Math.abs(row[cell] - chances[at][cell]) / 2, 0);
  return run.core.mean(Float32Array.from(cells, shift));
}

function endsOf({ nodes, terminals, ends, flows }: Plan, atRest: Uint32Array, refits: Refits): End[] {
  const byName = (some: number[]): number[] => inNameOrder(some, (node) => nodes.names[node]);
  return [...terminals, ...byName(ends.filter((node) => !terminals.includes(node)))].map((node) => ({
    node,
    collects: ends.includes(node),
    collectsAtRest: atRest.includes(node),
    halves: refits.halves.filter((walk) => walk.ends.includes(node)).length,
    subsamples: refits.subsamples.filter((walk) => walk.ends.includes(node)).length,
    inflow: byName(calledInto(flows, node)),
    outflow: byName(calledOutOf(flows, node)),
  }));
}

export async function fatesOf(run: Run, advance: (share: number) => void): Promise<Fates> {
  const plan = await planOf(run);
  const { nodes, terminals, transitions, isDirected, flows } = plan;
  const known: Fates = {
    clusters: nodes.clustered ? nodes.names : undefined,
    ofCell: nodes.ofCell,
    isDirected,
    terminals,
    ends: [],
    fates: [],
    refits: { halves: 0, subsamples: 0, failed: 0 },
    added: Number.NaN,
    outflows: range(nodes.count).map((node) => calledOutOf(flows, node).length),
    apart: terminals.filter((node) => !joinedTo(flows, terminals[0]).has(node)),
  };
  if (terminals.length === 0) return known;
  if (!transitions) return { ...known, failure: "Too few genes fit the velocity model to give a walk." };
  const { own, neighbours } = await testedMethod(run, run.options.methods[0]);
  const [even, resting] = await Promise.all([
    run.cachedTask(priority.checks, "evenTransitions", neighbours),
    run.cachedTask(priority.checks, "restingTransitions", own, neighbours),
  ]);
  const [[chances, graph], endsAtRest, refits] = await Promise.all([
    Promise.all([transitions, even].map((steps) => chancesUnder(plan, steps))),
    run.cachedTask(priority.checks, "endsOfWalks", resting, { ofCell: nodes.ofCell, count: nodes.count }),
    refitsOf(plan, advance),
  ]);
  const [asked, halves, subsamples] = [refitCounts(run.options), refits.halves.length, refits.subsamples.length];
  const found = {
    ...known,
    ends: endsOf(plan, endsAtRest, refits),
    refits: { halves, subsamples, failed: asked.halves + asked.subsamples - halves - subsamples },
  };
  if (chances.length === 0 || graph.length === 0)
    return {
      ...found,
      failure: "The velocities lead away from the terminal states, so walks almost never reach them.",
    };
  return {
    ...found,
    fates: terminals.map((_, at) => fateOf(plan, at, [chances[at], graph[at]], refits)),
    added: shiftFrom(plan, graph, chances),
  };
}
