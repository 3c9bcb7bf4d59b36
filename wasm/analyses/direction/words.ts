// The findings on direction in words, for the page, the terminal and a reply to a reviewer.
import { numberedSample } from "../../model/annotations.js";
import { methodLabel } from "../../model/method-traits.js";
import { counted, geneList, inWords, percent, pText } from "../../model/words.js";
import { cyclesIn, isClear } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import type { Boundary, Flow } from "../../runtime/core.js";
import { changeInWords, signalSentence } from "../signal/words.js";
import {
  type Balancing,
  type Clock,
  type LineageColumn,
  type LineageFit,
  type OwnFitComparison,
  type Perturbation,
  type Samples,
  stepsOf,
  type TestedLineage,
} from "./results.js";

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
  return stepsOf(lineage.groups).map(([from, to]) => `${groups.names[from]} → ${groups.names[to]}`);
}

export function fitLabel({ label, sample }: LineageFit, sampleNames?: string[]): string {
  return sampleNames?.[sample ?? -1] ?? label;
}

export function directionOf(flow: Flow): "forward" | "backward" | "within the null" | "no boundary" {
  if (Number.isNaN(flow.net)) return "no boundary";
  if (!isClear(flow)) return "within the null";
  return flow.net > 0 ? "forward" : "backward";
}

/** A boundary the way round that its flow points, with its groups' names. */
export function pointed({ from, to, net, raw, ...rest }: Boundary, names: string[]) {
  return net < 0
    ? { ...rest, from: to, to: from, net: -net, raw: -raw, name: `${names[to]} → ${names[from]}` }
    : { ...rest, from, to, net, raw, name: `${names[from]} → ${names[to]}` };
}

export function calledNames(flows: Boundary[], names: string[]): string[] {
  return flows
    .filter(isClear)
    .map((flow) => pointed(flow, names).name)
    .sort();
}

export function cycleSentences({ findings: { flows = [] }, groups }: Results): string[] {
  return cyclesIn(flows, groups.names).map((loop) => `The called flows form a cycle: ${loop.join(" → ")}.`);
}

export function flowsSentence({ findings: { flows = [] }, groups }: Results): string {
  const called = calledNames(flows, groups.names);
  if (flows.length === 0) return "No two groups are neighbours, so there is no boundary to test.";
  const boundaries = flows.length === 1 ? "the one boundary" : `the ${flows.length} boundaries`;
  return called.length === 0
    ? `No flow is called across ${boundaries} between groups.`
    : `Flow is called across ${flows.length === 1 ? "" : `${called.length} of `}${boundaries} between groups: ${called.join("; ")}.`;
}

/** Nothing if leaving out the top genes changes no call. */
export function flowsTopGenesSentence(results: Results): string | undefined {
  const { flows, flowsWithoutTopGenes, signal } = results.findings;
  const topGenes = signal[results.options.methods[0]]?.topGenes;
  if (!flows || !flowsWithoutTopGenes || !topGenes) return undefined;
  const change = changeInWords(
    calledNames(flows, results.groups.names),
    calledNames(flowsWithoutTopGenes, results.groups.names),
  );
  return change ? `Without the top genes (${geneList(results, topGenes)}), the list of calls ${change}.` : undefined;
}

export function clockCallsSentence({ options }: Results, clock: Clock, method: string): string | undefined {
  const flows = clock.methods[method]?.flows;
  if (!flows) return undefined;
  const against = calledNames(
    flows.filter(({ net }) => net < 0),
    clock.points,
  );
  const along = flows.filter((flow) => directionOf(flow) === "forward");
  return (
    `Of ${flows.length === 1 ? "the one boundary" : `${flows.length} boundaries`} between the times in ` +
    `${clock.column}, the ${methodLabel(options, method)} method calls ${along.length} with the clock ` +
    `and ${against.length} against it${against.length > 0 ? ` (${against.join("; ")})` : ""}.`
  );
}

export function clockSentence(results: Results, clock: Clock, method: string): string | undefined {
  const found = clock.methods[method];
  if (!found) return undefined;
  const { flows, correctness, timeSpearman } = found;
  return [
    clockCallsSentence(results, clock, method),
    !Number.isNaN(correctness.mean) &&
      `${flows ? "Its" : `The ${method} method’s`} arrows have a cross-boundary direction correctness of ${correctness.mean.toFixed(2)}` +
        `${Number.isNaN(correctness.restingMean) ? "" : ` (at rest ${correctness.restingMean.toFixed(2)})`}.`,
    timeSpearman !== undefined &&
      `Its own time has a Spearman correlation of ${timeSpearman.toFixed(2)} with the clock.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function clockPseudotimeSentence({ pseudotimeSpearman, setsRoot, points }: Clock): string | undefined {
  if (pseudotimeSpearman === undefined) return undefined;
  const start = setsRoot ? `, having been told to start in ${points[0]}` : "";
  return `Pseudotime has a Spearman correlation of ${pseudotimeSpearman.toFixed(2)} with the clock${start}.`;
}

/** What a call means, for both paragraphs. */
export function callRule({ withoutTwins }: Results): string {
  if (withoutTwins)
    return "Net flow between groups was that of the transition matrix, and was compared with that under random signs of the genes’ velocities.";
  return (
    "Net flow between groups was that of the excess of the velocities over those of resting twins, in which the molecules’ spliced and unspliced labels were dealt again at random. " +
    "A boundary was called if random signs of the genes’ excess gave a Benjamini-Hochberg adjusted p of " +
    "at most 0.05, the data had a directed signal, and the method’s own velocities pointed the same way."
  );
}

function evidenceFor({ net, null: bound, adjustedP }: Flow): string {
  const test = Number.isNaN(adjustedP) ? `null ±${bound.toFixed(2)}` : `adjusted ${pText(adjustedP)}`;
  return `net flow ${net.toFixed(2)}, ${test}`;
}

/** Such as "7 of 10, 1 reversed": how many refits call the boundary as the full fit points, and how many point the other way. */
export function tallyText({ tallies }: LineageColumn, full: Flow[], boundary: number): string {
  const { kept, of, clear } = tallies[boundary];
  if (of === 0 || Number.isNaN(full[boundary].net)) return "–";
  return `${clear} of ${of}${kept < of ? `, ${of - kept} reversed` : ""}`;
}

function boundarySentence(name: string, at: number, { full, columns }: TestedLineage, sampleNames?: string[]): string {
  const flow = full[at];
  if (Number.isNaN(flow.net)) return `${name}: these groups are not neighbours, so no flow could be measured.`;
  const direction = isClear(flow) ? directionOf(flow) : "not called, so no direction is established";
  const tested = columns.filter(({ tallies }) => tallies[at].of > 0);
  const lapses = tested.filter(({ tallies }) => tallies[at].kept < tallies[at].of);
  const counts = lapses.map(
    ({ perturbation, tallies }) =>
      `${tallies[at].of - tallies[at].kept} of ${tallies[at].of} (${perturbationTitles[perturbation].toLowerCase()})`,
  );
  const calls = tested.map(
    ({ perturbation, tallies }, place) =>
      `${tallies[at].clear} of ${place === 0 ? counted(tallies[at].of, "refit") : tallies[at].of} (${perturbationTitles[perturbation].toLowerCase()})`,
  );
  const blind = columns
    .filter((column) => !tested.includes(column))
    .map(({ perturbation }) => perturbationTitles[perturbation].toLowerCase());
  const sign = [
    tested.length > 0 && `It was called that way in ${inWords(calls)}`,
    lapses.length > 0 && `its sign changed in ${inWords(counts)}`,
    blind.length > 0 &&
      (tested.length > 0 ? `no refit could measure it with ${inWords(blind)}` : "No refit could measure it"),
  ]
    .filter(Boolean)
    .join("; ");
  const leftOut = columns.find(({ perturbation }) => perturbation === "sample left out")?.fits ?? [];
  const driving = isClear(flow) ? leftOut.filter(({ flows }) => directionOf(flows[at]) !== directionOf(flow)) : [];
  const driven =
    driving.length > 0
      ? ` It was no longer clearly ${direction} without ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(driving.map((fit) => fitLabel(fit, sampleNames)))}.`
      : "";
  return `${name}: ${direction} (${evidenceFor(flow)}). ${sign}.${driven}`;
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
  const hasSamples = lineage.columns.some(
    ({ perturbation, tallies }) => perturbation.startsWith("sample") && tallies.some(({ of }) => of > 0),
  );
  return [
    `We tested the direction of each boundary with velosplit ${version} and the ${methodLabel(options, options.methods[0])} model, in gene space and on a scale from −1 to 1.`,
    callRule(results),
    signalSentence(results, findings, options.methods[0]),
    findings.ownFit &&
      `Our refit matched the original fit with a median cosine per cell of ${findings.ownFit.cosine.median.toFixed(2)}.`,
    findings.balancing && `Neighbours were balanced over ${findings.balancing.column}.`,
    input.reduction && `The reduction ${input.reduction} was held fixed in every refit.`,
    `We tried refits on ${inWords(lineage.columns.map(({ perturbation, fits }) => designs[perturbation](fits)))}.`,
    failed > 0 && `Of these refits, ${failed} failed and are not counted.`,
    ...boundaryNames(results, lineage).map((name, at) => boundarySentence(name, at, lineage, sampleNames)),
    flowsTopGenesSentence(results),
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

/** Results hold no names of samples, so they come from the data where it is at hand. */
export function sampleNames({ findings }: Results, columns: { name: string; levels: string[] }[] = []): string[] {
  const levels = columns.find(({ name }) => name === findings.samples?.column)?.levels;
  return (findings.samples?.cells ?? []).map((_, at) => (levels ? (levels[at] ?? "(no sample)") : numberedSample(at)));
}

export function lineageLines(results: Results, lineage: TestedLineage): string[] {
  const { full, columns } = lineage;
  const rows = [
    ["Boundary", "Net flow", "Full fit", ...columns.map(({ perturbation }) => perturbation)],
    ...boundaryNames(results, lineage).map((name, at) => [
      name,
      Number.isNaN(full[at].net) ? "–" : full[at].net.toFixed(2),
      directionOf(full[at]),
      ...columns.map((column) => tallyText(column, full, at)),
    ]),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return [
    "Refits that call each boundary the way that the full fit points:",
    ...rows.map((row) => `  ${row.map((text, column) => text.padEnd(widths[column])).join("  ")}`.trimEnd()),
  ];
}
