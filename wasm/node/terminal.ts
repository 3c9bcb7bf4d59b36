// What the command says on stderr.

import type { TestedLineage } from "../analysis/direction/results.js";
import {
  balancingSentence,
  boundaryNames,
  clockPseudotimeSentence,
  clockSentence,
  cycleSentences,
  directionOf,
  flowsSentence,
  flowsTopGenesSentence,
  ownFitSentence,
  reductionSentence,
  samplesSentence,
  tallyText,
} from "../analysis/direction/words.js";
import { geneMethod, methodLabel, traits } from "../analysis/method-traits.js";
import { needsSignal } from "../analysis/options.js";
import type { Progress } from "../analysis/progress.js";
import {
  failureCauses,
  leastStable,
  troublesOf,
  unorientedSentence,
  unorientedTimeSentence,
} from "../analysis/pseudotime/reading.js";
import type { Pseudotime } from "../analysis/pseudotime/results.js";
import type { ByMethod, Findings, Results } from "../analysis/results.js";
import type { Enriched, Failure, MethodScore } from "../analysis/selection/results.js";
import { scoreCaveat, verdictSentence } from "../analysis/selection/words.js";
import { isCalled } from "../analysis/signal/results.js";
import { readsSentence, signalSentence, topGenesSentence, unseenSentence } from "../analysis/signal/words.js";
import { listed } from "../errors.js";
import { ambiguousWords, droppedBarcodes, joinSentence, readingNotes } from "../input/account.js";
import type { Reading } from "../input/reading.js";
import { falseDiscoveryRate } from "../io/selection-files.js";

/** One line that updates on a terminal, and a line for each stage in a log. */
export function progressPrinter(): { show(progress: Progress): void; clear(): void } {
  const { stderr } = process;
  let lastStage = "";
  const clear = (): void => void (stderr.isTTY && stderr.write("\r\x1b[K"));
  return {
    clear,
    show({ stage, fraction, secondsLeft }) {
      const line = `${Math.round(100 * fraction)}% ${stage}${secondsLeft === undefined ? "" : `, about ${Math.ceil(secondsLeft)} s left`}`;
      clear();
      if (stderr.isTTY) stderr.write(line);
      else if (stage !== lastStage) stderr.write(`${line}\n`);
      lastStage = stage;
    },
  };
}

function pseudotimeLines({ options, groups }: Results, pseudotime: Pseudotime): string[] {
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
      : `, ${root.share < 1 ? `${Math.round(100 * root.share)}% ` : ""}in ${group}`;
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
    ...troublesOf(diagnostics).map((trouble) => `  Refits that ${trouble.what}: ${trouble.count}`),
    ...(unreachable > 0 ? [`  ${unreachable} cells are not joined to the root, and have no pseudotime`] : []),
  ];
}

function selectionLines(results: Results, { selection, pathways }: Findings): string[] {
  const { methods, options } = results;
  const each = <Value extends object>(
    what: string,
    found: ByMethod<Value | Failure>,
    words: (value: Value) => string,
  ): string[] =>
    methods.map((method) => {
      const outcome = found[method] as Value | Failure;
      return `${what}, ${methodLabel(options, method)}: ${"failure" in outcome ? `none. ${outcome.failure}` : words(outcome)}`;
    });
  const ofScores = selection && [
    ...unmatchedLines(selection.informative.unmatched),
    `Informative genes: ${selection.informative.genes.length}${selection.informative.source === "markers" ? ", chosen on the same data" : ""}`,
    ...each<MethodScore>(
      "Signal-to-random score",
      selection.scores,
      ({ score, difference, means }) =>
        `${Number.isNaN(score) ? "none" : score.toFixed(1)} (difference of means ${difference.toFixed(3)}, seeds: ${means.control.length})`,
    ),
    `${verdictSentence(selection, results)} ${scoreCaveat}`,
  ];
  const ofPathways =
    pathways &&
    each<Enriched>(
      "Pathways",
      pathways.byMethod,
      ({ adjusted }) =>
        `${adjusted.filter((p) => p <= falseDiscoveryRate).length} of ${adjusted.length} at a false discovery rate of ${falseDiscoveryRate}`,
    );
  return [...(ofScores ?? []), ...(ofPathways ?? [])];
}

const indented = (line?: string): string | undefined => line && `  ${line}`;

function coherenceLine(results: Results, findings: Findings, method: string): string | undefined {
  const [found, outside] = [findings.coherence[method], findings.outside[method]];
  if (!found) return undefined;
  const nulls = {
    shuffled: found.shuffled,
    "within groups": results.groups.names.length > 1 ? found.shuffledWithinGroups : undefined,
    "at rest": findings.restingCoherence[method],
  };
  const beside = [
    ...Object.entries(nulls).flatMap(([name, value]) => (value ? [`${name} ${value.median.toFixed(3)}`] : [])),
    ...(outside ? [`genes: ${outside.rules.join(", ")}`] : []),
    ...(outside?.lackingCells ? [`${outside.lackingCells} cells are not in every fit`] : []),
  ];
  return `Coherence, ${methodLabel(results.options, method)}: median ${found.replicate.median.toFixed(3)} (${beside.join("; ")})`;
}

function methodLines(results: Results, findings: Findings, method: string): (string | undefined)[] {
  const lacksTwins = findings.outside[method] && !findings.signal[method] && needsSignal(results.options);
  return [
    signalSentence(results, findings, method),
    lacksTwins
      ? `The directed signal of ${method} needs its fits of whole/, twin-1/ and twin-2/, as split writes them.`
      : undefined,
    indented(topGenesSentence(results, findings, method)),
    coherenceLine(results, findings, method),
    indented(unseenSentence(results, findings, method)),
    unorientedTimeSentence(findings, method),
  ];
}

function directionLines(results: Results): (string | undefined)[] {
  const { flows, clock } = results.findings;
  return [
    flows && flowsSentence(results),
    ...[...cycleSentences(results), flowsTopGenesSentence(results)].map(indented),
    ...results.methods.map((method) => clock && clockSentence(results, clock, method)),
    clock && clockPseudotimeSentence(clock),
  ];
}

function findingLines(results: Results, findings: Findings): string[] {
  const flagged = findings.geneExcess?.adjustedP.filter(isCalled);
  const velocityGenes = findings.fits[geneMethod(results.options)]?.usedGenes;
  return [
    ...results.methods.flatMap((method) => methodLines(results, findings, method)),
    ...(findings === results.findings ? [readsSentence(findings), ...directionLines(results)] : []),
    flagged && `Genes beyond rest: ${flagged.length} of ${velocityGenes} velocity genes`,
    findings.pseudotimeFailure,
    ...(findings.pseudotime ? pseudotimeLines(results, findings.pseudotime) : []),
    ...selectionLines(results, findings),
  ].filter((line) => line !== undefined);
}

function lineageLines(results: Results, lineage: TestedLineage): string[] {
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
    "Refits that keep the full fit's sign (and in brackets also call it):",
    ...rows.map((row) => `  ${row.map((text, column) => text.padEnd(widths[column])).join("  ")}`.trimEnd()),
  ];
}

export function unmatchedLines(genes: string[]): string[] {
  return genes.length > 0 ? [`Listed genes that are not in the file: ${listed(genes)}`] : [];
}

export function readingLines(reading: Reading): string[] {
  const { belowCut, notInTables } = droppedBarcodes(reading);
  return [
    ...reading.samples.map(({ name, format, layers, orientation, ambiguous, kept, cut }) => {
      const how = [
        `${layers.spliced} and ${layers.unspliced}`,
        orientation,
        ambiguous && `ambiguous counts ${ambiguousWords[ambiguous]}`,
        cut > 0 && `cut at ${cut} molecules`,
      ];
      return `Read ${listed([name])} as ${format}: ${kept} cells (${how.filter(Boolean).join("; ")})`;
    }),
    ...reading.tables.flatMap((table) => [
      `Joined ${table.file}. ${joinSentence(table)}`,
      ...table.samples.map(({ sample, affixes, rule }) => `  ${listed([sample])} is ${listed(affixes)} (${rule})`),
    ]),
    ...(belowCut > 0 ? [`Barcodes left out as empty droplets (--min-counts): ${belowCut}`] : []),
    ...(notInTables > 0
      ? [`Cells left out because the tables lack them (--all-cells keeps them): ${notInTables}`]
      : []),
    ...readingNotes(reading),
  ];
}

export function shallowLines(cells: number): string[] {
  return cells > 0 ? [`Cells left out for having too few molecules (--min-depth): ${cells}`] : [];
}

export function closingLines(results: Results): string[] {
  const { unmatchedGenes, without, options } = results;
  const { column } = results.groups;
  const { ownFit, balancing, samples, lineage } = results.findings;
  const unpicked = options.only.includes("intervals") && traits[geneMethod(options)].slow && !options.pick?.length;
  return [
    ...shallowLines(results.leftOut.shallow),
    ...(results.leftOut.undrawn > 0
      ? [`Cells left out of the subsample (--max-cells): ${results.leftOut.undrawn}`]
      : []),
    ...(results.leftOut.byGroup > 0
      ? [`Cells left out for their group (--keep, --drop): ${results.leftOut.byGroup}`]
      : []),
    column === undefined ? "No column of groups was chosen (--groups)" : `Groups: ${listed([column])}`,
    ...(unpicked ? [`The ${geneMethod(options)} model is bootstrapped only for the genes that --pick names`] : []),
    ...unmatchedLines(unmatchedGenes),
    ...(ownFit ? [ownFitSentence(ownFit), ...ownFit.notes.map((note) => `  ${note}`)] : []),
    ...(results.input.reduction ? [reductionSentence(results.input.reduction)] : []),
    ...(balancing ? [balancingSentence(balancing)] : []),
    ...findingLines(results, results.findings),
    ...(samples ? [`Samples (${listed([samples.column])}): ${samplesSentence(samples)}`] : []),
    ...(lineage ? lineageLines(results, lineage) : []),
    ...(without
      ? [
          `Without ${listed(options.leaveOut ?? [])}:`,
          ...findingLines(results, without.findings).map((line) => `  ${line}`),
        ]
      : []),
  ];
}
