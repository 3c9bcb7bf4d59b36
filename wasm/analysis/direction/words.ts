// The findings on direction in words, for the page, the terminal and a reply to a reviewer.
import { methodLabel } from "../method-traits.js";
import type { Results } from "../results.js";
import {
  type Balancing,
  type Flow,
  isClear,
  type LineageColumn,
  type LineageFit,
  type OwnFitComparison,
  type Perturbation,
  type Samples,
  type TestedLineage,
} from "./results.js";

const inWords = (parts: string[]): string => new Intl.ListFormat("en-GB").format(parts);
const percent = (share: number): string => `${Math.round(100 * share)}%`;

export const perturbationTitles: Record<Perturbation, string> = {
  halves: "Count-split halves",
  cells: "Cell subsamples",
  "sample alone": "Each sample alone",
  "sample left out": "Each sample left out",
  settings: "Other settings",
  methods: "Other methods",
  "lineage alone": "The lineage alone",
};

export function boundaryNames({ groups }: Results, lineage: TestedLineage): string[] {
  return lineage.groups.slice(1).map((to, at) => `${groups.names[lineage.groups[at]]} → ${groups.names[to]}`);
}

export function fitLabel({ label, sample }: LineageFit, sampleNames?: string[]): string {
  return sampleNames?.[sample ?? -1] ?? label;
}

export function directionOf(flow: Flow): "forward" | "backward" | "within the null" | "no boundary" {
  if (Number.isNaN(flow.net)) return "no boundary";
  if (!isClear(flow)) return "within the null";
  return flow.net > 0 ? "forward" : "backward";
}

/** Such as "9/10 (7)". */
export function tallyText({ tallies }: LineageColumn, full: Flow[], boundary: number): string {
  const { kept, of, clear } = tallies[boundary];
  return of === 0 || Number.isNaN(full[boundary].net) ? "–" : `${kept}/${of} (${clear})`;
}

function boundarySentence(name: string, at: number, { full, columns }: TestedLineage, sampleNames?: string[]): string {
  const flow = full[at];
  if (Number.isNaN(flow.net)) return `${name}: these groups are not neighbours, so no flow could be measured.`;
  const direction = isClear(flow) ? directionOf(flow) : "no direction beyond the null";
  const tested = columns.filter(({ tallies }) => tallies[at].of > 0);
  const lapses = tested.filter(({ tallies }) => tallies[at].kept < tallies[at].of);
  const counts = lapses.map(
    ({ perturbation, tallies }) =>
      `${tallies[at].of - tallies[at].kept} of ${tallies[at].of} (${perturbationTitles[perturbation].toLowerCase()})`,
  );
  const sign =
    lapses.length > 0
      ? `Its sign changed in ${inWords(counts)}, and in no other refit`
      : "Its sign held in every refit";
  const leftOut = columns.find(({ perturbation }) => perturbation === "sample left out")?.fits ?? [];
  const driving = isClear(flow) ? leftOut.filter(({ flows }) => directionOf(flows[at]) !== directionOf(flow)) : [];
  const driven =
    driving.length > 0
      ? ` It was no longer clearly ${direction} without ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(driving.map((fit) => fitLabel(fit, sampleNames)))}.`
      : "";
  return `${name}: ${direction} (net flow ${flow.net.toFixed(2)}, null ±${flow.null.toFixed(2)}). ${sign}.${driven}`;
}

export function lineageParagraph(results: Results, lineage: TestedLineage, sampleNames?: string[]): string {
  const { version, options, findings, input } = results;
  const designs: Record<Perturbation, (fits: LineageFit[]) => string> = {
    halves: ({ length }) => `${length} count-split halves`,
    cells: ({ length }) => `${length} subsamples of ${percent(options.fraction)} of the cells`,
    "sample alone": ({ length }) => `each of ${length} samples alone`,
    "sample left out": () => "each sample left out",
    settings: ({ length }) => `${length} other settings of genes, components and neighbours`,
    methods: (fits) => `other methods (${fits.map(({ label }) => label.replace("your", "the original")).join(", ")})`,
    "lineage alone": () => "the lineage’s cells alone",
  };
  const failed = lineage.columns.flatMap(({ fits }) => fits).filter(({ failure }) => failure).length;
  const hasSamples = lineage.columns.some(({ perturbation }) => perturbation === "sample alone");
  return [
    `We tested the direction of each boundary with velosplit ${version}, as the net flow of the ${methodLabel(options, options.methods[0])} model’s transition matrix in gene space, ` +
      "on a scale from −1 to 1, against a null in which each gene’s velocity takes a random sign.",
    findings.ownFit &&
      `Our refit matched the original fit with a median cosine per cell of ${findings.ownFit.cosine.median.toFixed(2)}.`,
    findings.balancing && `Neighbours were balanced over ${findings.balancing.column}.`,
    input.reduction && `The reduction ${input.reduction} was held fixed in every refit.`,
    `We refitted on ${inWords(lineage.columns.map(({ perturbation, fits }) => designs[perturbation](fits)))}.`,
    failed > 0 && `Of these refits, ${failed} failed and are not counted.`,
    ...boundaryNames(results, lineage).map((name, at) => boundarySentence(name, at, lineage, sampleNames)),
    `These counts describe stability under each perturbation, not the probability that a direction is true${hasSamples ? "" : ", and no variation between samples was tested"}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function samplesSentence({ sameSampleMean, sameSampleExpected }: Samples): string {
  return (
    `${percent(sameSampleMean)} of a cell’s neighbours come from its own sample, against ${percent(sameSampleExpected)} if the samples were fully mixed. ` +
    "Splitting cannot see batch effects: both halves share them, and they can raise coherence."
  );
}

export function balancingSentence({ column, balanced, pairs, apart }: Balancing): string {
  const caution =
    apart > 0
      ? ` In ${apart} of ${pairs} pairs the batches share few cell states, as stages of a lineage would, and are balanced only where they overlap.`
      : "";
  return `Neighbours are balanced over ${column} for ${percent(balanced)} of the cells.${caution}`;
}

export function reductionSentence(name: string): string {
  return `Neighbours come from your reduction, ${name}, held fixed. Both halves and all resamples share it, so every stability figure is higher than a full refit would give.`;
}

export function ownFitSentence({ cosine }: OwnFitComparison): string {
  return `The refit has a median cosine per cell of ${cosine.median.toFixed(3)} with your own fit. The stability figures are about the refit.`;
}
