import { geneMethod, referenceMethod } from "../../model/method-traits.js";
import { needsGeneExcess, needsSignal, needsTwins } from "../../model/needs.js";
import { isCalled } from "../../pipeline/calls.js";
import { builtIn, type Contender } from "../../pipeline/contenders.js";
import { directing } from "../../pipeline/directing.js";
import { asPoints } from "../../pipeline/map.js";
import type { CellMap, Findings, Results } from "../../pipeline/results.js";
import type { Run } from "../../pipeline/run.js";
import {
  labelling,
  restingArrows,
  signalWithoutTopGenes,
  supportOnMap,
  type Tested,
  testedOf,
} from "../../pipeline/signal-test.js";
import { priority } from "../../pipeline/step.js";
import { twinCount } from "../../pipeline/twins.js";
import type { Points, Signal } from "../../runtime/core.js";
import { byName, type Json, mapValues, snakeKeys, unlessEmpty } from "../../write/json.js";
import { type Analysis, forAllGenes, indented, ofMethod, single } from "../analysis.js";
import { geneEvidence } from "./genes.js";
import type { MethodSignal, RestingFields } from "./results.js";
import { excessPlaces, signalSentence, topGenesSentence } from "./words.js";

async function fieldsOf(run: Run, tested: Tested, map: CellMap): Promise<RestingFields> {
  const gridOf = (arrows: Points) => run.core.arrowGrid(asPoints(map), arrows);
  const [resting, excess] = await Promise.all([false, true].map((kind) => restingArrows(run, tested, map, kind)));
  return { resting: gridOf(resting), excess: gridOf(excess), support: supportOnMap(run, tested.signal, map) };
}

async function signalOf(run: Run, contender: Contender, map: Promise<CellMap>): Promise<MethodSignal | undefined> {
  const tested = await testedOf(run, contender);
  if (!tested) return undefined;
  const [{ signal, topGenes }, fields] = await Promise.all([
    signalWithoutTopGenes(run, [tested, labelling(run)]),
    fieldsOf(run, tested, await map),
  ]);
  return {
    ...tested.signal,
    genes: tested.own.genes.length,
    judgedBy: tested.judgedBy,
    topGenes,
    withoutTopGenes: signal,
    fields,
  };
}

export function testSummary({ groups }: Results, { ratio, p, groups: byGroup }: Signal): Json {
  return { ratio, p, groups: byName(groups.names.map((name, group) => [name, snakeKeys(byGroup[group])])) };
}

export const signalAnalysis: Analysis = {
  // Its tasks go first, for an early verdict, but its words lean on those of coherence.
  order: priority.coherence + 0.5,
  blank: () => ({ signal: {} }),
  stages({ run: full, map: fullMap, contenders }) {
    const [run, map] = directing(full, fullMap);
    const { options } = run;
    const reference = needsTwins(options) ? [builtIn(referenceMethod(options))] : [];
    const into = (findings: Findings) => findings.signal;
    return [
      ...(needsSignal(options) ? contenders : reference).map((own, at) => {
        const cost = 4 + twinCount * (own.cost(run) + (at === 0 ? 1 : 0));
        return ofMethod("Fitting the resting twins", cost, into, own.name, () => signalOf(run, own, map));
      }),
      needsGeneExcess(options) &&
        !full.isVast &&
        single("Comparing genes with their twins", 1, "geneExcess", () => geneEvidence(run)),
    ];
  },
  summary: (results, findings) => ({
    signal: unlessEmpty(
      mapValues(findings.signal, (signal) => ({
        ...testSummary(results, signal),
        genes: signal.genes,
        judged_by: signal.judgedBy,
        top_genes: Array.from(signal.topGenes, (gene) => results.geneNames[gene]),
        without_top_genes: testSummary(results, signal.withoutTopGenes),
      })),
    ),
  }),
  geneColumns(results) {
    const { genes, geneExcess } = results.findings;
    return forAllGenes(results, genes?.fitted, {
      beyond_rest: geneExcess?.adjustedP.map((p) => Number(isCalled(p))),
      excess_group: geneExcess?.group,
      excess: geneExcess?.excess,
      excess_low: geneExcess?.low,
      excess_high: geneExcess?.high,
      excess_p: geneExcess?.p,
      excess_adjusted_p: geneExcess?.adjustedP,
    });
  },
  geneLevels: (results) => ({ excess_group: excessPlaces(results) }),
  answers: (results, findings) =>
    results.methods.flatMap((method) => [
      signalSentence(results, findings, method),
      findings.outside[method] &&
        !findings.signal[method] &&
        needsSignal(results.options) &&
        `The directed signal of ${method} needs its fits of whole/, twin-1/ and twin-2/, as split writes them.`,
      indented(topGenesSentence(results, findings, method)),
    ]),
  lines: ({ options }, { geneExcess, fits }) => [
    geneExcess &&
      `Genes beyond rest: ${geneExcess.adjustedP.filter(isCalled).length} of ${fits[geneMethod(options)]?.usedGenes} velocity genes`,
  ],
  methods: (results) => [
    Object.keys(results.findings.signal).length > 0 &&
      "Velocities were also fitted on resting twins of the data, which keep every cell’s total of every gene and have no velocity. " +
        "The directed signal is how much more the genes’ excess over those fits agrees on a cell’s next step than it does with random signs. " +
        "Its p-value is for a signal over all cells or in any group, after an allowance for the twins’ imperfection, with Westfall and Young’s adjustment.",
    ...results.methods.map((method) => signalSentence(results, results.findings, method)),
    results.findings.geneExcess &&
      "A gene was flagged as beyond rest if its excess differed from zero in a group with a directed signal, at a false discovery rate of 0.05.",
  ],
  shownIn: {
    geneExcess: ["genes", "fates"],
  },
};
