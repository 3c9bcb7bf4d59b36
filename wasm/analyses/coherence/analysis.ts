import { range } from "../../model/arrays.js";
import { perLayer } from "../../model/layers.js";
import { needsSignal } from "../../model/needs.js";
import { builtIn, type Contender } from "../../pipeline/contenders.js";
import { directing } from "../../pipeline/directing.js";
import type { Findings } from "../../pipeline/results.js";
import type { Run } from "../../pipeline/run.js";
import { priority } from "../../pipeline/step.js";
import { type Json, mapValues, unlessEmpty } from "../../write/json.js";
import { type Analysis, forAllGenes, indented, ofMethod, type Planning, type Stage, single } from "../analysis.js";
import { checkSplit, halfFields, unseenSpeed } from "./checks.js";
import { coherenceStage, restingCoherence } from "./seeds.js";
import { coherenceSummary } from "./tables.js";
import { coherenceDefinition, coherenceLine, coherenceSentence, readsSentence, unseenSentence } from "./words.js";

function splitStages(run: Run, contenders: Contender[], into: (findings: Findings) => Findings["coherence"]): Stage[] {
  const seedsLeft = ({ holds }: Contender): number =>
    range(run.options.seeds).filter((replicate) => !holds?.(run, replicate)).length;
  return contenders.map((contender, at) => ({
    name: "Splitting counts and fitting the halves",
    cost: 0.1 + seedsLeft(contender) * 2 * (contender.cost(run) + (at === 0 ? 1 : 0)),
    work: (advance) => coherenceStage(run, contender, into, advance),
  }));
}

function stages({ run, outside, contenders }: Planning): Stage[] {
  const { only, methods, dispersion, compareDispersion } = run.options;
  const measured = only.includes("coherence") ? contenders : outside;
  const ofData = splitStages(run, measured, (findings) => findings.coherence);
  // With vast data only a sample of the cells has twins, and its coherence would not be comparable.
  const atRest = (needsSignal(run.options) && !run.isVast ? measured : []).map((own, at) => {
    const cost = 2 * own.twinSplits * (own.cost(run) + (at === 0 ? 1 : 0));
    const into = (findings: Findings) => findings.restingCoherence;
    return ofMethod("Fitting the resting twins", cost, into, own.name, () => restingCoherence(run, own));
  });
  if (!only.includes("coherence")) return [...ofData, ...atRest];
  const other = dispersion === "paper" ? "cell-aware" : "paper";
  const underOther = compareDispersion ? methods.map((name) => builtIn(name, other)) : [];
  const intoUnseen = (findings: Findings) => findings.unseenSpeed;
  return [
    ...ofData,
    ...methods.map((name) => ofMethod("Checking the split", 0.1, intoUnseen, name, () => unseenSpeed(run, name))),
    ...splitStages(run, underOther, (findings) => {
      findings.otherDispersion ??= { dispersion: other, coherence: {} };
      return findings.otherDispersion.coherence;
    }),
    ...atRest,
  ];
}

export const coherenceAnalysis: Analysis = {
  order: priority.coherence,
  blank: () => ({ coherence: {}, restingCoherence: {}, unseenSpeed: {} }),
  stages,
  diagnostics: (run, map) =>
    run.options.only.includes("coherence")
      ? [
          single("Checking the split", 1, "split", () => checkSplit(run)),
          single("Drawing the halves' fields", 3, "halves", () => halfFields(...directing(run, map))),
        ]
      : [],
  summary(results, findings) {
    const { otherDispersion: other, split } = findings;
    const byMethod = (coherence: Findings["coherence"], beside: Findings): Json =>
      mapValues(coherence, (found, method) => coherenceSummary(results, beside, found, method));
    return {
      coherence: unlessEmpty(byMethod(findings.coherence, findings)),
      other_dispersion: other && {
        dispersion: other.dispersion,
        coherence: byMethod(other.coherence, { ...findings, restingCoherence: {}, unseenSpeed: {} }),
      },
      half_correlation_median: split && perLayer((layer) => split[layer].medianCorrelation),
    };
  },
  methodColumns: ({ coherence, otherDispersion: other }, method) => ({
    [`coherence_${method}`]: coherence[method]?.replicate.cell,
    [`shuffled_${method}`]: coherence[method]?.shuffled.cell,
    [`coherence_${method}_${other?.dispersion}`]: other?.coherence[method]?.replicate.cell,
  }),
  geneColumns(results) {
    const { coherence, genes, split } = results.findings;
    const behind = coherence[results.methods[0]]?.genes;
    return {
      ...forAllGenes(results, behind?.gene, { agreement: behind?.agreement, cosine_share: behind?.share }),
      ...forAllGenes(results, genes?.fitted, {
        half_correlation_spliced: split?.spliced.correlation,
        half_correlation_unspliced: split?.unspliced.correlation,
      }),
    };
  },
  lines: (results, findings) =>
    results.methods.flatMap((method, at) => [
      coherenceLine(results, findings, method),
      // The answer has warned of the first method already.
      at > 0 && indented(unseenSentence(results, findings, method)),
    ]),
  methods(results) {
    const { findings, options, methods } = results;
    return [
      Object.keys(findings.coherence).length > 0 &&
        `Every count was divided into two halves with ${options.dispersion} dispersions, ${options.seeds === 1 ? "once" : `${options.seeds} times`}, ` +
          `and each half was preprocessed and fitted alone. ${coherenceDefinition}`,
      ...methods.map((method) => coherenceSentence(results, method)),
      readsSentence(findings),
    ];
  },
  shownIn: {
    coherence: ["coherence", "methods"],
    restingCoherence: ["coherence", "methods"],
    unseenSpeed: ["summary", "coherence"],
    otherDispersion: ["coherence"],
    split: ["coherence"],
    halves: ["coherence"],
    sizes: ["coherence"],
  },
};
