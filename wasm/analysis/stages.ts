// What an analysis consists of, under its options.

import { range } from "../arrays.js";
import { coherenceStage, halfFields } from "./coherence.js";
import { clockOf } from "./direction/clock.js";
import { flowsOf, lineageOf, lineageStage } from "./direction/lineage.js";
import { asContender, compareOwnFit } from "./direction/own-fit.js";
import { balancingOf, sampleChecks } from "./direction/samples.js";
import { timePointsOf } from "./direction/time-points.js";
import { wholeFitKey } from "./fit.js";
import { chosenGenes, fitStage } from "./fit-stage.js";
import { intervalsStage } from "./intervals.js";
import { geneMethod, methodLabel, traits } from "./method-traits.js";
import { needsGeneExcess, needsSignal, needsTwins } from "./options.js";
import { comparisonCost, comparisonStage } from "./pseudotime/comparisons.js";
import { isTimeOriented } from "./pseudotime/orientation.js";
import { pseudotimeStage, refitCost } from "./pseudotime/stage.js";
import type { CellMap, Findings } from "./results.js";
import { priority, type Report, type Run } from "./run.js";
import { anglesBetween } from "./selection/angles.js";
import type { Attached } from "./selection/attachments.js";
import { builtIn, type Contender } from "./selection/contenders.js";
import { hasInformative } from "./selection/options.js";
import type { OutsideMethod } from "./selection/outside.js";
import { pathwaysStage } from "./selection/pathways.js";
import { scoreStage } from "./selection/score.js";
import { disputedGenes } from "./sign-check.js";
import { geneEvidence } from "./signal/genes.js";
import { restingCoherence, signalOf } from "./signal/signal.js";
import { twinCount } from "./signal/twins.js";
import { unseenSpeed } from "./signal/unseen.js";
import { checkSplit, sizesOf } from "./split.js";

interface Stage {
  name: string;
  /** In units of one preprocessing, roughly. */
  cost: number;
  work(report: Report): Promise<void>;
}

function coherenceStages(
  run: Run,
  contenders: Contender[],
  into: (findings: Findings) => Findings["coherence"],
): Stage[] {
  const seedsLeft = ({ holds }: Contender): number =>
    range(run.options.seeds).filter((replicate) => !holds?.(run, replicate)).length;
  return contenders.map((contender, at) => ({
    name: "Splitting counts and fitting the halves",
    cost: 0.1 + seedsLeft(contender) * 2 * (contender.cost(run) + (at === 0 ? 1 : 0)),
    work: (report) => coherenceStage(run, contender, into, report),
  }));
}

/** A stage with one result. */
function single<Key extends keyof Findings>(
  name: string,
  cost: number,
  key: Key,
  compute: () => Promise<Findings[Key]>,
): Stage {
  const work = async (report: Report): Promise<void> => {
    const value = await compute();
    report(1, (findings) => {
      findings[key] = value;
    });
  };
  return { name, cost, work };
}

/** The same for one method's part of a result. */
function ofMethod<Key extends "signal" | "restingCoherence" | "unseenSpeed" | "orientedTimes">(
  name: string,
  cost: number,
  key: Key,
  method: string,
  compute: () => Promise<Findings[Key][string]>,
): Stage {
  const work = async (report: Report): Promise<void> => {
    const value = await compute();
    report(1, (findings) => value !== undefined && Object.assign(findings[key], { [method]: value }));
  };
  return { name, cost, work };
}

function signalStages(run: Run, contenders: Contender[], map: Promise<CellMap>, withCoherence: boolean): Stage[] {
  const name = "Fitting the resting twins";
  return contenders.flatMap((own, at) => {
    const perFit = own.cost(run) + (at === 0 ? 1 : 0);
    return [
      ofMethod(name, 4 + twinCount * perFit, "signal", own.name, () => signalOf(run, own, map)),
      ...(withCoherence
        ? [ofMethod(name, 2 * own.twinSplits * perFit, "restingCoherence", own.name, () => restingCoherence(run, own))]
        : []),
    ];
  });
}

export function stagesOf(run: Run, map: Promise<CellMap>): Stage[] {
  const { only, methods, dispersion, compareDispersion, resamples, redoPreprocessing, pick, refits } = run.options;
  const perResample = traits[geneMethod(run.options)].slow ? 0.2 * (pick?.length ?? 0) : 0.33;
  const stages: Stage[] = [
    single("Finding neighbours", 1, "genes", () => chosenGenes(run)),
    single("Laying out the map", 0.1, "map", () => map),
    ...[...new Set([...methods, geneMethod(run.options)])].map((method) => ({
      name: traits[method].trained ? `Training ${methodLabel(run.options, method)}` : "Fitting velocities",
      cost: 1 + (run.holds(wholeFitKey(run, method)) ? 0 : run.cost(method)),
      work: (report: Report) => fitStage(run, method, map, report),
    })),
    single("Estimating dispersions", 0.5, "sizes", () => sizesOf(run, dispersion)),
    single("Checking for reads", 0.1, "rareGeneCount", () =>
      run.cached(["rare genes"], () => run.task(priority.signal, "rareGeneCount", run.selection)),
    ),
  ];
  const contenders = methods.map((name) => builtIn(name, dispersion));
  if (only.includes("coherence")) {
    stages.push(
      ...coherenceStages(run, contenders, (findings) => findings.coherence),
      ...methods.map((name) => ofMethod("Checking the split", 0.1, "unseenSpeed", name, () => unseenSpeed(run, name))),
    );
    const other = dispersion === "paper" ? "cell-aware" : "paper";
    const otherCoherence = (findings: Findings): Findings["coherence"] => {
      findings.otherDispersion ??= { dispersion: other, coherence: {} };
      return findings.otherDispersion.coherence;
    };
    if (compareDispersion)
      stages.push(
        ...coherenceStages(
          run,
          methods.map((name) => builtIn(name, other)),
          otherCoherence,
        ),
      );
    stages.push(
      single("Checking the split", 1, "split", () => checkSplit(run)),
      single("Drawing the halves' fields", 3, "halves", () => halfFields(run, map)),
    );
  }
  if (needsSignal(run.options)) stages.push(...signalStages(run, contenders, map, only.includes("coherence")));
  else if (needsTwins(run.options))
    stages.push(...signalStages(run, [builtIn(geneMethod(run.options), dispersion)], map, false));
  for (const name of methods.filter((own) => traits[own].hasTime))
    stages.push(ofMethod("Testing the root", 1, "orientedTimes", name, () => isTimeOriented(run, name, map)));
  if (needsGeneExcess(run.options))
    stages.push(single("Comparing genes with their twins", 1, "geneExcess", () => geneEvidence(run)));
  if (only.includes("pseudotime")) {
    stages.push(
      {
        name: "Refitting pseudotime",
        cost: refits * refitCost(run),
        work: (report) => pseudotimeStage(run, map, report),
      },
      ...run.options.compare.map((name) => ({
        name: `Comparing ${name}`,
        cost: comparisonCost(run, name),
        work: (report: Report) => comparisonStage(run, name, map, report),
      })),
    );
  }
  if (only.includes("intervals"))
    stages.push(
      {
        name: "Bootstrapping genes",
        cost: resamples * (perResample + (redoPreprocessing ? 1 : 0)),
        work: (report) => intervalsStage(run, report),
      },
      single("Bootstrapping genes", 3, "disputedGenes", () => disputedGenes(run)),
    );
  return stages;
}

function directionStages(run: Run, contenders: Contender[], outside: OutsideMethod[], map: Promise<CellMap>): Stage[] {
  const { options, engine, groups } = run;
  const { ownFit } = engine;
  const split = options.only.includes("coherence") ? contenders : outside;
  const fits = 2 * options.seeds + options.refits + 20;
  const others = [...outside, ...(ownFit ? [asContender(ownFit)] : [])];
  const hasFlows = groups.names.length > 1 && (options.only.includes("direction") || lineageOf(run).length > 0);
  const points = timePointsOf(run);
  return [
    ownFit && single("Comparing with your fit", 0.1, "ownFit", () => compareOwnFit(run, ownFit)),
    hasFlows && single("Measuring flow between groups", 0.3, "flows", () => flowsOf(run)),
    hasFlows &&
      single("Measuring flow between groups", 0.3, "flowsWithoutTopGenes", () => flowsOf(run, { withTopGenes: false })),
    points && single("Comparing with the clock", 0.5, "clock", () => clockOf(run, points, contenders, map)),
    options.batch !== undefined && single("Balancing batches", 0.1, "balancing", () => balancingOf(run)),
    single("Comparing samples", 0.1, "samples", () => sampleChecks(run, split)),
    lineageOf(run).length > 0 && {
      name: "Refitting the lineage",
      cost: 2 * fits * (1.5 + run.cost(options.methods[0])),
      work: (report: Report) => lineageStage(run, others, report),
    },
  ].filter((stage) => stage !== undefined && stage !== false);
}

/** What compares methods, samples or fits. It is not run again with groups left out. */
export function comparingStages(
  run: Run,
  outside: OutsideMethod[],
  attached: Attached,
  map: Promise<CellMap>,
): Stage[] {
  const { options } = run;
  const contenders = [...options.methods.map((name) => builtIn(name, options.dispersion)), ...outside];
  // The informative genes and their controls are a few hundred at most.
  const cut = run.with({ topGenes: 200, genes: undefined });
  const cost = contenders.reduce((sum, contender) => sum + contender.cost(cut), 0);
  const stages = [
    ...coherenceStages(run, outside, (findings) => findings.coherence),
    ...signalStages(run, needsSignal(options) ? outside : [], map, true),
  ];
  if (outside.length > 0) {
    const summaries = async (): Promise<Findings["outside"]> =>
      Object.fromEntries(
        await Promise.all(outside.map(async (method) => [method.name, await method.summary(run, map)])),
      );
    stages.push(single("Reading outside fits", outside.length, "outside", summaries));
  }
  if (contenders.length > 1)
    stages.push(single("Comparing methods", 0.1, "angles", () => anglesBetween(run, contenders)));
  if (hasInformative(options))
    stages.push({
      name: "Scoring informative genes against controls",
      cost: 10 + 4 * options.seeds * (cost + 0.3),
      work: (report) => scoreStage(run, contenders, attached, report),
    });
  if (attached.geneSets)
    stages.push({
      name: "Scoring pathways",
      cost: 3 * contenders.length,
      work: (report) => pathwaysStage(run, contenders, attached, report),
    });
  return [...stages, ...directionStages(run, contenders, outside, map)];
}
