import { listed } from "../../model/errors.js";
import type { Options } from "../../model/options.js";
import { priority } from "../../pipeline/step.js";
import { timePointsOf } from "../../pipeline/time-points.js";
import { type Analysis, indented, single } from "../analysis.js";
import { clockOf } from "./clock.js";
import { flowsOf, flowsWithoutTopGenes, lineageOf, lineageStage, otherFlowsOf } from "./lineage.js";
import { compareOwnFit, ownFitContender } from "./own-fit.js";
import { balancingOf, sampleChecks, samplesOf } from "./samples.js";
import { directionSummary, lineageCsv } from "./tables.js";
import {
  balancingSentence,
  boundaryNames,
  callRule,
  clockPseudotimeSentence,
  clockSentence,
  cycleSentences,
  flowsSentence,
  flowsTopGenesSentence,
  lineageLines,
  lineageParagraph,
  ownFitSentence,
  samplesSentence,
} from "./words.js";

const hasLineage = ({ lineage }: Options): boolean => Boolean(lineage?.length);

export const directionAnalysis: Analysis = {
  order: priority.lineage,
  onlyInFull: true,
  check(run) {
    lineageOf(run);
    samplesOf(run);
    timePointsOf(run);
  },
  stages({ run, map, contenders, outside }) {
    const { options, groups } = run;
    const { ownFit } = run.shared;
    const split = options.only.includes("coherence") ? contenders : outside;
    const hasFlows = groups.names.length > 1 && (options.only.includes("direction") || hasLineage(options));
    const points = timePointsOf(run);
    return [
      ownFit && single("Comparing with your fit", 0.1, "ownFit", () => compareOwnFit(run, ownFit)),
      hasFlows && single("Measuring flow between groups", 0.3, "flows", () => flowsOf(run)),
      hasFlows && single("Measuring flow between groups", 0.3, "flowsWithoutTopGenes", () => flowsWithoutTopGenes(run)),
      hasFlows &&
        contenders.length > 1 &&
        single("Measuring flow between groups", 0.3 * contenders.length, "otherFlows", () =>
          otherFlowsOf(run, contenders.slice(1)),
        ),
      points && single("Comparing with the clock", 0.5, "clock", () => clockOf(run, points, contenders, map)),
      options.batch !== undefined && single("Balancing batches", 0.1, "balancing", () => balancingOf(run)),
      single("Comparing samples", 0.1, "samples", () => sampleChecks(run, split)),
      hasLineage(options) && {
        name: "Refitting the lineage",
        cost: 2 * (2 * options.seeds + options.refits + 20) * (1.5 + run.cost(options.methods[0])),
        work: (advance) => lineageStage(run, [...outside, ...(ownFit ? [ownFitContender] : [])], advance),
      },
    ];
  },
  summary: (results, _, names) => directionSummary(results, names.samples),
  cellColumns: ({ ownFit }) => ({ own_fit_cosine: ownFit?.cosine.cell }),
  files: [
    {
      name: "lineage.csv",
      label: "Lineage refits",
      head: /^from,to,perturbation,fit,/,
      isPlanned: hasLineage,
      writer(results, { samples }) {
        const { lineage } = results.findings;
        return lineage && (() => lineageCsv(results, lineage, samples));
      },
    },
    {
      name: "lineage.txt",
      label: "Paragraph on the lineage",
      head: /^We tested the direction of each boundary with velosplit /,
      isPlanned: hasLineage,
      writer(results, { samples }) {
        const { lineage } = results.findings;
        return lineage && (() => `${lineageParagraph(results, lineage, samples)}\n`);
      },
    },
  ],
  answers: (_, { ownFit, balancing }) => [
    ...(ownFit ? [ownFitSentence(ownFit), ...ownFit.notes.map(indented)] : []),
    balancing && balancingSentence(balancing),
  ],
  lines: (results, { flows, clock, samples, lineage }) => [
    flows && flowsSentence(results),
    ...[...cycleSentences(results), flowsTopGenesSentence(results)].map(indented),
    ...results.methods.map((method) => clock && clockSentence(results, clock, method)),
    clock && clockPseudotimeSentence(clock),
    samples && `Samples (${listed([samples.column])}): ${samplesSentence(samples)}`,
    ...(lineage ? lineageLines(results, lineage) : []),
  ],
  methods(results) {
    const { flows, clock, lineage } = results.findings;
    return [
      (flows || clock) && callRule(results),
      flows && flowsSentence(results),
      ...cycleSentences(results),
      ...results.methods.map((method) => clock && clockSentence(results, clock, method)),
      lineage &&
        `The direction of ${boundaryNames(results, lineage).join(", ")} was tested in refits on halves, subsamples, other settings and other methods.`,
    ];
  },
  contents: ({ findings: { clock, samples, lineage } }) => [
    clock && `The times in “${clock.column}”: ${clock.points.join(", ")}`,
    samples &&
      `Results for each of the ${samples.cells.length} samples in “${samples.column}”, by number: its ` +
        `count of cells, its coherence and how well it mixes${lineage ? ", and its flows along the lineage" : ""}`,
  ],
  shownIn: {
    flows: ["summary", "direction"],
    flowsWithoutTopGenes: ["summary", "direction"],
    otherFlows: ["summary", "direction"],
    clock: ["summary", "direction"],
    lineage: ["direction"],
    samples: ["summary", "coherence"],
    ownFit: ["coherence"],
  },
};
