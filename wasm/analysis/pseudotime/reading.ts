// What the page, the terminal and the files all pick out of the results.
import type { Findings } from "../results.js";
import type { Diagnostics, FittedRefit, Part, Pseudotime, Refit, RootDoubt } from "./results.js";

export const diagnosticWords: Record<keyof Diagnostics, string> = {
  failed: "failed",
  disconnected: "left cells unjoined to the root",
  reversed: "ran in reverse",
  rootMoved: "had their root in another group",
  branchGained: "gained a branch",
  branchLost: "lost a branch",
};

/** Besides failures, which have their own causes. */
export function troublesOf(diagnostics: Diagnostics): { what: string; count: number }[] {
  return Object.entries(diagnostics)
    .filter(([name, count]) => name !== "failed" && count > 0)
    .map(([name, count]) => ({ what: diagnosticWords[name as keyof Diagnostics], count }));
}

export function succeeded(refits: Refit[]): FittedRefit[] {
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
