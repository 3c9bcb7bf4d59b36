// The fates in words, for the page, the terminal and a reviewer.

import { inNameOrder, range } from "../../model/arrays.js";
import { cellsPerGroup, fewestCellsInGroup } from "../../model/groups.js";
import { methodLabel } from "../../model/method-traits.js";
import { counted, geneList, inWords, percent } from "../../model/words.js";
import { cyclesIn } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import type { Ranges } from "../../runtime/core.js";
import { given } from "../analysis.js";
import type { Support } from "../answer/verdicts.js";
import { type End, type Fate, type Fates, leadingGenes, nodeNames } from "./results.js";

function namesOf(results: Results, nodes: number[]): string {
  return inWords(nodes.map((node) => nodeNames(results)[node]));
}

function endVerdict(results: Results, fates: Fates, end: End): { verdict: Support; reason: string } {
  const { halves, subsamples } = fates.refits;
  const found = `${end.halves} of ${halves} halves and ${end.subsamples} of ${subsamples} subsamples`;
  if (!fates.isDirected) return { verdict: "no evidence", reason: "no signal at all" };
  if (end.outflow.length > 0) return { verdict: "conflicting", reason: `flows on to ${namesOf(results, end.outflow)}` };
  if (end.inflow.length === 0) return { verdict: "no evidence", reason: "no supported flow into it" };
  if (!end.collects) return { verdict: "no evidence", reason: `walks pass on; an end in ${found}` };
  return {
    verdict: "supported",
    reason: `an end in ${found}${end.collectsAtRest ? ", but also in a twin with no velocity" : ""}`,
  };
}

/** Whether the velocities end in each terminal state. */
export function terminalVerdicts(results: Results) {
  const { fates } = results.findings;
  if (!fates) return [];
  return fates.ends
    .filter(({ node }) => fates.terminals.includes(node))
    .map((end) => ({ ...end, name: nodeNames(results)[end.node], ...endVerdict(results, fates, end) }));
}

/** Where walks collect, though the node is not terminal. */
export function otherEnds({ ends, terminals }: Fates): number[] {
  return ends.map(({ node }) => node).filter((node) => !terminals.includes(node));
}

export function terminalsSentence(results: Results, fates: Fates): string {
  const { terminals, isDirected, failure } = fates;
  const [names, others] = [namesOf(results, terminals), otherEnds(fates)];
  if (terminals.length === 0 && cyclesIn(results.findings.flows ?? [], results.groups.names).length > 0)
    return "No terminal state is proposed: the cells go round a cycle.";
  if (terminals.length === 0)
    return isDirected
      ? "No terminal state is proposed: no group both collects the walks along the velocities and has a supported flow into it and none out."
      : "No terminal state is proposed: the velocities have no directed signal, so nothing says where these cells end.";
  if (failure) return `There are no fate probabilities for ${names}. ${failure}`;
  if (!isDirected)
    return `The velocities have no directed signal, so the chances of reaching ${names} say where cells lie, and not where they go.`;
  if (!results.options.terminal?.length)
    return `The velocities end in ${names}${others.length > 0 ? `, and perhaps in ${namesOf(results, others)}` : ""}.`;
  const supported = terminalVerdicts(results).flatMap(({ node, verdict }) => (verdict === "supported" ? [node] : []));
  const support = { 0: "no such end", [terminals.length]: "that" };
  return `${names} ${terminals.length > 1 ? "were" : "was"} chosen as terminal, and the velocities support ${support[supported.length] ?? `only ${namesOf(results, supported)}`}.`;
}

export function addedSentence({ fates, added, isDirected }: Fates): string | undefined {
  if (fates.length === 1) return "One terminal state leaves no choice of fate, so add any others that you know of.";
  return fates.length > 1 && isDirected
    ? `Velocity shifts ${percent(added)} of a cell’s chances from what the neighbour graph alone gives.`
    : undefined;
}

export function fateWarnings(results: Results, found: Fates): string[] {
  const { terminals, refits, fates, isDirected, apart } = found;
  const others = otherEnds(found);
  const unreached = fates.at(0)?.chance.filter(Number.isNaN).length;
  return given([
    isDirected &&
      others.length > 0 &&
      `Walks also collect in ${namesOf(results, others)}, which the fates leave out, so the other chances are too high.`,
    apart.length > 0 &&
      `A gap parts ${namesOf(results, apart)} from ${namesOf(results, terminals.slice(0, 1))}. ` +
        "Position alone decides between them, and an end at a gap may only be where cells are missing.",
    unreached && `The neighbour graph joins ${counted(unreached, "cell")} to no terminal state, so they have no fate.`,
    refits.failed > 0 && `${counted(refits.failed, "refit")} gave no fates.`,
  ]);
}

function committedFates({ fates }: Fates, node: number): Fate[] {
  return fates.filter(({ committed }) => committed[node] >= fewestCellsInGroup);
}

function isFlowing({ ends, terminals }: Fates): boolean {
  return ends.some(({ node, inflow }) => terminals.includes(node) && inflow.length > 0);
}

/** Whether different cells of a node keep to different fates. */
export function splits(fates: Fates, node: number): boolean {
  return isFlowing(fates) && committedFates(fates, node).length > 1;
}

/** The nodes that are no end, the likeliest branch point first. */
export function branchPoints(results: Results, fates: Fates): number[] {
  const nodes = range(fates.outflows.length).filter(
    (node) =>
      fates.fates.length > 1 &&
      !fates.ends.some((end) => end.node === node) &&
      !Number.isNaN(fates.fates[0].byNode.chance[node]),
  );
  return inNameOrder(nodes, (node) => nodeNames(results)[node]).sort(
    (a, b) => Number(splits(fates, b)) - Number(splits(fates, a)) || fates.outflows[b] - fates.outflows[a],
  );
}

export function splitSentence(results: Results, fates: Fates, node: number): string {
  const names = nodeNames(results);
  const cells = counted(cellsPerGroup(fates.ofCell, names.length + 1)[node], "cell");
  const committed = committedFates(fates, node).map(
    (fate, at) => `${fate.committed[node]} ${at === 0 ? "stay committed " : ""}to ${names[fate.node]}`,
  );
  if (!isFlowing(fates))
    return `With no supported flow into a terminal state, the velocities cannot say whether ${names[node]} splits.`;
  if (splits(fates, node)) return `${names[node]} splits: of its ${cells}, ${inWords(committed)} in every refit.`;
  const found =
    committed.length > 0
      ? `${committed[0]} in every refit, and fewer than ${fewestCellsInGroup} to any other fate`
      : `fewer than ${fewestCellsInGroup} stay committed to any one fate in every refit`;
  return `There is no evidence that ${names[node]} has already split: of its ${cells}, ${found}.`;
}

/** For a reviewer who asks whether a population really splits. */
export function splitParagraph(results: Results, fates: Fates, node: number): string {
  const { options, version } = results;
  const names = nodeNames(results);
  const span = ({ low, high }: Ranges): string =>
    Number.isNaN(low[node]) ? "none" : `${percent(low[node])} to ${percent(high[node])}`;
  const reached = fates.fates
    .toSorted((a, b) => b.byNode.chance[node] - a.byNode.chance[node])
    .map(
      ({ node: end, byNode: { chance, graph, halves, subsamples } }) =>
        `${names[end]} in ${percent(chance[node])} (halves ${span(halves)}; subsamples ${span(subsamples)}; neighbour graph alone ${percent(graph[node])})`,
    );
  const onward = fates.ends.filter(({ inflow }) => inflow.includes(node)).map((end) => end.node);
  return given([
    `We asked whether ${names[node]} splits, with velosplit ${version} and ${methodLabel(options, options.methods[0])} velocities.`,
    terminalsSentence(results, fates),
    `Walks from ${names[node]} ended in ${inWords(reached)}.`,
    onward.length > 0 && `Its flow into ${namesOf(results, onward)} was supported against a twin with no velocity.`,
    `We refitted on ${fates.refits.halves} halves of the counts and ${fates.refits.subsamples} subsamples of the cells, ` +
      `and called a cell committed if one fate was at least twice as likely as all others together in each.`,
    splitSentence(results, fates, node),
    ...fateWarnings(results, fates),
    "These are chances under a model of the velocities, and only lineage tracing can show what a cell becomes.",
  ]).join(" ");
}

export const correlateSentence = "A driver is a correlate of a fate, and need not cause it.";

export function driversSentence(results: Results, fate: number): string | undefined {
  const { fates, drivers } = results.findings;
  if (!fates || !drivers) return undefined;
  const [tests, name] = [drivers[fate], nodeNames(results)[fates.terminals[fate]]];
  const leading = Uint32Array.from(leadingGenes(tests), (at) => tests.genes[at]);
  return leading.length > 0
    ? `The genes that rise towards ${name} are ${geneList(results, leading)}.`
    : `No gene can be shown to rise towards ${name}.`;
}
