// The findings on pseudotime in words, for the page, the terminal and the methods paragraph.
import { listed } from "../../model/errors.js";
import { fewestCellsInGroup } from "../../model/groups.js";
import { referenceMethod } from "../../model/method-traits.js";
import { rootRuleOf, type Trajectory } from "../../model/pseudotime-options.js";
import { percent } from "../../model/words.js";
import type { Findings, Results } from "../../pipeline/results.js";
import type { Diagnostics, FittedRefit, Part, Pseudotime, Refit, RootDoubt, Tree } from "./results.js";

export const diagnosticWords: Record<keyof Diagnostics, string> = {
  failed: "failed",
  disconnected: "left cells unjoined to the root",
  reversed: "ran in reverse",
  rootMoved: "had their root in another group",
  branchGained: "gained a branch",
  branchLost: "lost a branch",
};

/** Besides failures, which have their own causes. */
function troublesOf(diagnostics: Diagnostics): { what: string; count: number }[] {
  return Object.entries(diagnostics)
    .filter(([name, count]) => name !== "failed" && count > 0)
    .map(([name, count]) => ({ what: diagnosticWords[name as keyof Diagnostics], count }));
}

export function fittedRefits(refits: Refit[]): FittedRefit[] {
  return refits.filter((refit) => "rank" in refit);
}

export function failureCauses({ refits }: Pseudotime): string[] {
  return [...new Set(refits.flatMap((refit) => ("failure" in refit ? [refit.failure] : [])))];
}

export function leastStable(parts: Part[] = []): Part | undefined {
  const measured = parts.filter(({ spearmanMedian }) => !Number.isNaN(spearmanMedian));
  return measured.sort((a, b) => a.spearmanMedian - b.spearmanMedian)[0];
}

const doubtWords: Record<RootDoubt, string> = {
  "no signal": "the velocities that its root was inferred from have no directed signal",
  "in a terminal state": "its inferred root lies in a terminal state",
  cycle: "the flows between its groups or clusters form a cycle, which has no start",
  "flow against it": "in part of it the cells flow towards the inferred root",
  "no flow along it": "the cells do not flow along it more than they would at rest",
  "halves disagree": "a half of the counts does not put the root at the same end",
  "not tested": "its inferred root was never tested against a resting twin",
};

export function unorientedSentence({ rootDoubt }: Pseudotime): string | undefined {
  return (
    rootDoubt && `The order is unoriented, and may run the other way or start elsewhere: ${doubtWords[rootDoubt]}.`
  );
}

export function rootLabelOf({ oriented }: Pseudotime): string {
  return oriented ? "Root" : "Origin (unoriented)";
}

/** The name of a time or a rank, as an axis or a legend has it. */
export function timeLabel(name: string, isOriented: boolean | undefined): string {
  return isOriented === false ? `${name} (unoriented)` : name;
}

export function unorientedTimeSentence({ orientedTimes }: Findings, method: string): string | undefined {
  return orientedTimes[method] === false
    ? `The ${method} method’s own time starts from no root that was given or confirmed, and is unoriented.`
    : undefined;
}

const trajectoryWords: Record<Trajectory, string> = {
  diffusion: "Diffusion pseudotime (Haghverdi et al. 2016)",
  tree: "Pseudotime along a minimum spanning tree over groups",
  curves: "Pseudotime along principal curves (Hastie and Stuetzle 1989)",
  velocity: `Velocity pseudotime (Bergen et al. 2020)`,
};

export function pseudotimeSentence({ options }: Results): string {
  const root = {
    group: `the group ${options.root}`,
    cell: `cell ${options.rootCell}`,
    gene: `the cells highest in ${options.rootGene}`,
    time: `the earliest cells by ${options.time}`,
    inferred: `a region inferred from the ${referenceMethod(options)} velocities`,
  }[rootRuleOf(options)];
  const draws = {
    subsample: `subsamples of ${percent(options.fraction)} of the cells`,
    bootstrap: "bootstrap resamples of the cells",
    donors: `resamples of whole ${options.donors} units`,
    halves: "count-split halves",
  }[options.perturbation];
  return `${trajectoryWords[options.trajectory]}, rooted in ${root}, was refitted on ${options.refits} ${draws}, with preprocessing ${options.holdPreprocessing ? "held fixed" : "redone"}.`;
}

/** The path to each terminal state. A step has an arrow only if the order is oriented and nothing speaks against it. */
export function lineagesInWords({ tree, oriented }: Pseudotime): string[] {
  const { names, lineages, guidance } = tree;
  const stepTo = (from: number, to: number): string => {
    if (guidance?.sources[from].includes(to)) return ` – ${names[to]} (the flow runs the other way)`;
    const isClear = guidance?.sources[to].includes(from) || !doubtOf(tree, from, to);
    return ` ${oriented && isClear ? "→" : "–"} ${names[to]}`;
  };
  return Array.from(guidance?.tips ?? [], (tip) => {
    const nodes = lineages.find((lineage) => lineage.nodes.at(-1) === tip)?.nodes;
    return nodes
      ? names[nodes[0]] + Array.from(nodes.slice(1), (to, at) => stepTo(nodes[at], to)).join("")
      : `None leads to ${names[tip]}, which holds the root or is not joined to it`;
  }).sort();
}

export function doubtOf({ doubts }: Tree, a: number, b: number) {
  return doubts?.find(({ from, to }) => from === Math.min(a, b) && to === Math.max(a, b));
}

/** What speaks against an edge of the full fit's tree, if anything does. */
export function doubtInWords(tree: Tree, a: number, b: number): string | undefined {
  const doubt = doubtOf(tree, a, b);
  const rival = Array.from(doubt?.rival ?? [], (node) => tree.names[node]).sort();
  return doubt && (doubt.crossesGap ? "crosses a gap" : `has a close rival, ${rival.join(" – ")}`);
}

export function pseudotimeLines({ options, groups }: Results, pseudotime: Pseudotime): string[] {
  const { root, spearmanMedian, diagnostics, unreachable, within, tree } = pseudotime;
  const group = listed([groups.names[root.group]]);
  const rule = {
    group,
    cell: `cell ${options.rootCell}`,
    gene: `at ${listed([options.rootGene ?? ""])}`,
    time: `at the earliest ${listed([options.time ?? ""])}`,
    inferred: "inferred",
  };
  const where =
    root.rule === "group" || groups.column === undefined
      ? ""
      : `, ${root.share < 1 ? `${percent(root.share)} ` : ""}in ${group}`;
  const held = options.holdPreprocessing ? ", preprocessing held fixed" : "";
  const agreement = Number.isNaN(spearmanMedian) ? "" : `median Spearman ${spearmanMedian.toFixed(3)}, `;
  const unoriented = unorientedSentence(pseudotime);
  const least = leastStable(within?.groups);
  return [
    `Pseudotime${unoriented ? ", unoriented" : ""} (${options.trajectory}, ${options.perturbation}${held}, root ${rule[root.rule]}${where}): ` +
      `${agreement}${diagnostics.failed} of ${options.refits} refits failed`,
    ...(unoriented ? [`  ${unoriented} Say where it starts, with --root, --root-gene or --time.`] : []),
    ...failureCauses(pseudotime).map((cause) => `  ${cause}`),
    ...(least
      ? [`  Least stable within a group: ${listed([tree.names[least.node]])}, ${least.spearmanMedian.toFixed(3)}`]
      : []),
    ...lineagesInWords(pseudotime).map((lineage) => `  Lineage: ${lineage}`),
    ...troublesOf(diagnostics).map((trouble) => `  Refits that ${trouble.what}: ${trouble.count}`),
    ...(unreachable > 0 ? [`  ${unreachable} cells are not joined to the root, and have no pseudotime`] : []),
  ];
}

export function computedClustersSentence({ groups: { column } }: Results, { tree }: Pseudotime): string | undefined {
  const cause =
    column === undefined
      ? "No groups are chosen"
      : `“${column}” does not put half of the cells in two or more groups of ${fewestCellsInGroup}`;
  return tree.clustered
    ? `${cause}, so the tree runs over ${tree.names.length} k-means clusters that velosplit computed.`
    : undefined;
}
