// The findings on directed signal in words, for the page, the terminal and the paragraphs.
import { methodLabel } from "../../model/method-traits.js";
import { geneList, inWords, pText } from "../../model/words.js";
import { isCalled } from "../../pipeline/calls.js";
import { type Findings, type Results, wholeFitOf } from "../../pipeline/results.js";
import type { Signal } from "../../runtime/core.js";

/** The strongest first. */
export function groupsWithSignal({ groups }: Results, signal: Signal): string[] {
  return signal.groups
    .map((found, group) => ({ ...found, name: groups.names[group] }))
    .filter(({ adjustedP }) => isCalled(adjustedP))
    .sort((a, b) => b.ratio - a.ratio)
    .map(({ name }) => name);
}

export function signalSentence(results: Results, findings: Findings, method: string): string | undefined {
  const signal = findings.signal[method];
  if (!signal) return undefined;
  const name = methodLabel(results.options, method);
  if (signal.genes === 0)
    return `The ${name} method finds no directed signal: it has too few velocity genes for a direction (${wholeFitOf(findings, method)?.usedGenes ?? 0}).`;
  const figures = `${signal.ratio.toFixed(1)}, where 1 is none; ${pText(signal.p)}`;
  const groups = results.groups.names.length > 1 ? groupsWithSignal(results, signal) : [];
  const finding = isCalled(signal.p)
    ? `a directed signal (${figures})${groups.length > 0 ? `, in ${inWords(groups)}` : ""}`
    : `no directed signal (${figures})`;
  if (signal.judgedBy)
    return `The ${name} method’s genes may agree by construction, so its arrows were judged by the ${signal.judgedBy} method’s excess. They follow ${finding}.`;
  return `The ${name} method finds ${finding}.${isCalled(signal.p) ? "" : " Its arrows cannot be told from those that it draws when nothing moves."}`;
}

/** Such as "loses A and gains B". Empty if the two lists are the same. */
export function changeInWords(before: string[], after: string[], [lost, gained] = ["loses", "gains"]): string {
  const changes = {
    [lost]: before.filter((name) => !after.includes(name)),
    [gained]: after.filter((name) => !before.includes(name)),
  };
  return Object.entries(changes)
    .flatMap(([verb, names]) => (names.length > 0 ? [`${verb} ${inWords(names)}`] : []))
    .join(", and ");
}

/** Nothing if leaving out the top genes changes no conclusion. */
export function topGenesSentence(results: Results, findings: Findings, method: string): string | undefined {
  const signal = findings.signal[method];
  if (!signal) return undefined;
  const { withoutTopGenes, topGenes } = signal;
  const change =
    isCalled(signal.p) === isCalled(withoutTopGenes.p)
      ? changeInWords(groupsWithSignal(results, signal), groupsWithSignal(results, withoutTopGenes))
      : isCalled(signal.p)
        ? "is gone"
        : "appears";
  return change ? `Without its top genes (${geneList(results, topGenes)}), the signal ${change}.` : undefined;
}

/** The names that `GeneExcess.group` indexes. */
export function excessPlaces({ findings, groups }: Results): string[] {
  return findings.geneExcess?.clusters ?? groups.names;
}
