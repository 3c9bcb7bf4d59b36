// The findings on directed signal in words, for the page, the terminal and the paragraphs.
import type { Signal } from "../../core/direction.js";
import { inWords, percent, pText } from "../../words.js";
import { methodLabel } from "../method-traits.js";
import { type Findings, type Results, wholeFitOf } from "../results.js";
import { isCalled, looksLikeReads } from "./results.js";

const mostNamedGenes = 5;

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

export function geneList({ geneNames }: Results, genes: Uint32Array): string {
  const names = Array.from(genes.slice(0, mostNamedGenes), (gene) => geneNames[gene]);
  return inWords(genes.length > names.length ? [...names, `${genes.length - names.length} more`] : names);
}

/** Such as "loses A and gains B". Empty if the two lists are the same. */
export function changeInWords(before: string[], after: string[]): string {
  const changes = {
    loses: before.filter((name) => !after.includes(name)),
    gains: after.filter((name) => !before.includes(name)),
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

export function unseenSentence(results: Results, findings: Findings, method: string): string | undefined {
  const unseen = findings.unseenSpeed[method];
  if (!unseen || unseen.share <= 0.5) return undefined;
  return `${unseen.share > 0.99 ? "Over 99%" : percent(unseen.share)} of the full fit’s speed lies in genes that the halves mostly do not use, chiefly ${geneList(results, unseen.genes)}. Coherence says nothing about that part.`;
}

export function readsSentence(findings: Findings): string | undefined {
  if (!looksLikeReads(findings)) return undefined;
  return (
    `These look like counts of reads, not of molecules (UMIs): where a rare gene is seen at all, it typically has ${Math.round(findings.rareGeneCount ?? 1)} counts and not 1. ` +
    "Copies of one molecule then land in both halves, so coherence and every other figure from the halves is too high."
  );
}
