import { listed } from "../../model/errors.js";
import { counted, geneList, percent } from "../../model/words.js";
import { isCalled } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import { calledNames } from "../direction/words.js";
import { changeInWords, groupsWithSignal } from "../signal/words.js";
import type { Calls, Exclusion } from "./results.js";

/** The groups with a signal, and the called transitions. */
export function supportedIn(results: Results, { signal, flows }: Calls): string[] {
  const groups = results.groups.names.length > 1 ? groupsWithSignal(results, signal).sort() : [];
  return [...groups, ...calledNames(flows, results.groups.names)];
}

const shareText = (share: number): string => (share > 0 ? percent(share, 1) : "under 0.1%");

export function excludedSentence(results: Results, { genes, share }: Exclusion): string {
  return (
    `We excluded ${counted(genes.length, "gene")} (${geneList(results, genes)}), with ` +
    `${shareText(share.spliced)} of the spliced molecules and ${shareText(share.unspliced)} of the unspliced.`
  );
}

export function exclusionChangeSentence(results: Results, { calls }: Exclusion): string | undefined {
  if (!calls) return undefined;
  const { before, after } = calls;
  if (isCalled(before.signal.p) !== isCalled(after.signal.p))
    return `There is a directed signal only ${isCalled(after.signal.p) ? "without" : "with"} the excluded genes.`;
  const [had, has] = [before, after].map((own) => supportedIn(results, own));
  const change = changeInWords(had, has, ["lost for", "gained for"]);
  return change ? `Without the excluded genes, support is ${change}.` : "That changes no verdict.";
}

export function exclusionCosineSentence({ velocityGenes, cosine }: Exclusion): string | undefined {
  return (
    cosine &&
    `Velocity genes among them: ${velocityGenes.length}. With depths, neighbours and slopes all found again, ` +
      `a cell’s velocities before and after have a median cosine of ${cosine.median.toFixed(2)}.`
  );
}

export function unmatchedExclusions({ unmatched }: Exclusion): string | undefined {
  return unmatched.length > 0 ? `The file has no gene to exclude for ${listed(unmatched, 30)}.` : undefined;
}
