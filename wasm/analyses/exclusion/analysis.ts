import { presetsIn } from "../../model/excluded-genes.js";
import { perLayer } from "../../model/layers.js";
import { geneNamed } from "../../model/names.js";
import { needsSignal } from "../../model/needs.js";
import { velocityCosine } from "../../pipeline/changed-fit.js";
import { directingRun } from "../../pipeline/directing.js";
import { wholeFit } from "../../pipeline/fit.js";
import type { Results } from "../../pipeline/results.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { testedMethod } from "../../pipeline/signal-test.js";
import { priority } from "../../pipeline/step.js";
import { twinCount, usedGenes } from "../../pipeline/twins.js";
import type { Json } from "../../write/json.js";
import { type Analysis, indented, single } from "../analysis.js";
import { flowsOf } from "../direction/lineage.js";
import type { Calls, Exclusion } from "./results.js";
import {
  excludedSentence,
  exclusionChangeSentence,
  exclusionCosineSentence,
  supportedIn,
  unmatchedExclusions,
} from "./words.js";

async function callsOf(full: Run): Promise<Calls> {
  const run = directingRun(full);
  return { signal: (await testedMethod(run, run.options.methods[0])).signal, flows: await flowsOf(run) };
}

async function exclusionOf(run: Run): Promise<Exclusion | undefined> {
  const { excluded, core, options } = run;
  if (!excluded) return undefined;
  const [method] = options.methods;
  const withAll = run.with({ excludeGenes: undefined }, { delay: priority.checks });
  const [all, left, fit] = await Promise.all([wholeSample(withAll), wholeSample(run), wholeFit(withAll, method)]);
  const [before, after] = needsSignal(options) ? await Promise.all([withAll, run].map(callsOf)) : [];
  const depths = [all, left].map(({ preprocessed }) => perLayer((layer) => core.mean(preprocessed.depth[layer])));
  return {
    ...excluded,
    velocityGenes: usedGenes(all, fit).filter((gene) => excluded.genes.includes(gene)),
    // Rounded, since with the totals it would give one gene's count.
    share: perLayer((layer) => Math.round(1000 * (1 - depths[1][layer] / depths[0][layer])) / 1000),
    cosine: run.isVast ? undefined : await velocityCosine(withAll, run, method),
    calls: before && { before, after },
  };
}

function exclusionSummary(results: Results, exclusion: Exclusion): Json {
  const { genes, velocityGenes, unmatched, share, cosine, calls } = exclusion;
  const named = (own: Uint32Array): string[] => Array.from(own, (gene) => results.geneNames[gene]);
  const callSummary = (own: Calls): Json => ({
    signal: own.signal.ratio,
    p: own.signal.p,
    supported: supportedIn(results, own),
  });
  return {
    genes: named(genes),
    velocity_genes: named(velocityGenes),
    unmatched,
    spliced_share: share.spliced,
    unspliced_share: share.unspliced,
    velocity_cosine_median: cosine?.median,
    before: calls && callSummary(calls.before),
    after: calls && callSummary(calls.after),
  };
}

export const exclusionAnalysis: Analysis = {
  order: priority.fit,
  onlyInFull: true,
  check(run) {
    for (const name of run.options.pick ?? []) run.included(geneNamed(run.shared.annotations, name));
  },
  stages: ({ run }) => {
    const fits = needsSignal(run.options) ? 1 + twinCount : 1;
    const cost = fits * (2 + run.cost(run.options.methods[0]));
    return [run.excluded && single("Fitting with the excluded genes", cost, "exclusion", () => exclusionOf(run))];
  },
  summary: (results, { exclusion }) => ({ excluded: exclusion && exclusionSummary(results, exclusion) }),
  cellColumns: ({ exclusion }) => ({ exclusion_cosine: exclusion?.cosine?.cell }),
  answers: (results, { exclusion }) =>
    exclusion
      ? [
          excludedSentence(results, exclusion),
          ...[
            exclusionChangeSentence(results, exclusion),
            exclusionCosineSentence(exclusion),
            unmatchedExclusions(exclusion),
          ].map(indented),
        ]
      : [],
  lines: () => [],
  methods(results) {
    const { exclusion } = results.findings;
    const hasCycle =
      presetsIn(results.options.excludeGenes).includes("cell-cycle") && !exclusion?.unmatched.includes("cell-cycle");
    return exclusion
      ? [
          excludedSentence(results, exclusion),
          hasCycle && "The cell-cycle genes were those of Tirosh et al. 2016.",
          exclusionChangeSentence(results, exclusion),
        ]
      : [];
  },
  contents: ({ findings }) => [
    findings.exclusion && "The excluded genes’ share of all molecules, and the tests with them",
  ],
};
