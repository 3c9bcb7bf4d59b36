// Terminal states: the user's own, or else those that the velocities propose.
import { positionsWhere } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { cellsPerGroup, fewestCellsInGroup, groupNamed, namesIn } from "../model/groups.js";
import { needsFates } from "../model/needs.js";
import type { Boundary, Graph, Guidance } from "../runtime/core.js";
import { calledInto, calledOutOf, isCalled } from "./calls.js";
import { wholeDirected } from "./fit.js";
import { groupNodes, type NamedNodes, nodesOf } from "./nodes.js";
import type { Run } from "./run.js";
import { flowsBetween, labelling, testedMethod } from "./signal-test.js";
import { priority } from "./step.js";

/** Whether no group of the user's is chosen. Computed clusters are known only once the cells are preprocessed. */
export function namesClusters({ options }: Run): boolean {
  return (options.terminal ?? []).every((entry) => /^k-means/i.test(entry));
}

/** What terminal states are chosen among. */
export async function terminalNodes(run: Run): Promise<NamedNodes> {
  return namesClusters(run) ? nodesOf(run) : groupNodes(run);
}

export function chosenTerminals(run: Run, { names, ofCell, count }: NamedNodes): number[] {
  const { terminal = [], root } = run.options;
  const known = { ...run.groups, names };
  const named = terminal.flatMap((entry) => namesIn(entry, names)).map((name) => groupNamed(known, name));
  const sizes = cellsPerGroup(ofCell, count + 1);
  const chosen = [...new Set(named)].filter((node) => sizes[node] > 0);
  const refuse = (nodes: number[], why: string): never => {
    throw new InputError(`${listed(nodes.map((node) => names[node]))} cannot be terminal (--terminal): ${why}.`);
  };
  const lacking = named.filter((node) => !chosen.includes(node));
  if (lacking.length > 0 && !run.scope.isReduced)
    refuse(lacking, `it is left out or too small, and a terminal state needs ${fewestCellsInGroup} analysed cells`);
  const start = chosen.filter(
    (node) => root !== undefined && names[node] === run.groups.names[groupNamed(run.groups, root)],
  );
  if (start.length > 0) refuse(start, "it is the root");
  if (ofCell.some((node) => !chosen.includes(node))) return chosen;
  return run.scope.isReduced ? [] : refuse(chosen, "no cells would be left to reach them");
}

/** Refuses terminal states that do not suit the data. */
export function requireTerminals(run: Run): void {
  if (!namesClusters(run)) chosenTerminals(run, groupNodes(run));
}

/** What the first method's fit on all counts says of where cells end. */
export interface Endings {
  isDirected: boolean;
  flows: Boundary[];
  /** Absent if there are too few velocity genes. */
  transitions?: Graph;
  /** The nodes where its walks collect. */
  ends: number[];
  proposed: number[];
}

export async function endingsOf(run: Run, { ofCell, count }: NamedNodes): Promise<Endings> {
  const [method] = run.options.methods;
  const [tested, fit] = await Promise.all([testedMethod(run, method), wholeDirected(run, method)]);
  const isDirected = isCalled(tested.signal.p);
  const flows = await flowsBetween(run, tested, labelling(run, ofCell, count));
  if (tested.own.genes.length === 0) return { isDirected, flows, ends: [], proposed: [] };
  const transitions = await run.cachedTask(priority.checks, "transitionMatrix", fit);
  const ends = [...(await run.cachedTask(priority.checks, "endsOfWalks", transitions, { ofCell, count }))];
  // Walks collect somewhere even at rest, so only the tested flows can make an end a proposal.
  const proposed = ends.filter((node) => calledInto(flows, node).length > 0 && calledOutOf(flows, node).length === 0);
  return { isDirected, flows, transitions, ends, proposed };
}

export async function terminalsAmong(run: Run, nodes: NamedNodes): Promise<number[]> {
  return run.options.terminal?.length ? chosenTerminals(run, nodes) : (await endingsOf(run, nodes)).proposed;
}

/** The nodes of a tree that hold most of each terminal state's cells, and its called flows. Nothing without such states. */
export async function guidanceOf(run: Run, tree: NamedNodes): Promise<Guidance> {
  const nodes = await terminalNodes(run);
  const terminals = needsFates(run.options) ? await terminalsAmong(run, nodes) : [];
  const tips = terminals.map((own) => {
    const members = positionsWhere(nodes.ofCell, (node) => node === own).map((cell) => tree.ofCell[cell]);
    const cells = cellsPerGroup(members, tree.count + 1);
    return cells.indexOf(Math.max(...cells));
  });
  if (tips.length === 0) return { tips: new Uint32Array(), sources: [] };
  const { flows } = await endingsOf(run, tree);
  const sources = tree.names.map((_, node) => Uint32Array.from(calledInto(flows, node)));
  return { tips: Uint32Array.from(new Set(tips)).sort(), sources };
}
