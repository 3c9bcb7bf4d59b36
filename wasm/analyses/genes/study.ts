import { range } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import { traits } from "../../model/method-traits.js";
import { defaultMethod } from "../../model/options.js";
import { bootstrap, designOf } from "../../pipeline/bootstrap.js";
import { isCalled } from "../../pipeline/calls.js";
import type { Run } from "../../pipeline/run.js";
import { priority } from "../../pipeline/step.js";
import type { Curvature } from "../../runtime/core.js";
import { geneEvidence } from "../signal/genes.js";
import { sensitivity } from "./sensitivity.js";
import type {
  BootstrapStudy,
  CurvatureStudy,
  FitQuality,
  GeneStudy,
  RestStudy,
  StudyRequest,
} from "./study-results.js";
import { type Subject, subjectOf } from "./subject.js";
import { sentenceFor } from "./words.js";

export const approaches = ["curvature", "bootstrap", "sensitivity", "rest"] as const;
const trendBins = 20;
const mostCurves = 50;

async function fitQuality({ run, sample, gene }: Subject): Promise<FitQuality | null> {
  const dynamics = await run.cachedTask(priority.request, "geneDynamics", sample, gene);
  if (!dynamics) return null;
  const { core } = run;
  const step = core.quantile(dynamics.time, 1) / trendBins || 1;
  const bins = Uint32Array.from(dynamics.time, (time) => Math.min(trendBins - 1, time / step));
  const [unspliced, spliced] = [dynamics.unsplicedResidual, dynamics.splicedResidual].map((values) =>
    core.quantilesByGroup(values, bins, trendBins, [0.5]),
  );
  const trend = range(trendBins).map((bin) => ({
    time: (bin + 0.5) * step,
    unspliced: unspliced[bin][0],
    spliced: spliced[bin][0],
  }));
  return { ...dynamics, curve: core.outline(dynamics.rates), trend };
}

async function curvatureStudy(subject: Subject): Promise<CurvatureStudy> {
  const { run, sample, gene, placeCells } = subject;
  const rates = (await fitQuality(subject))?.rates;
  const [alpha, gamma] = rates ? [rates.alpha, rates.gamma].map((rate) => (rates.scaling * rate) / rates.beta) : [0, 0];
  const found = await run.cachedTask(priority.request, "curvature", sample, gene, alpha, gamma);
  const { influence: _, ...shown } = found as Curvature & CurvatureStudy;
  if (found.flags.length > 0) return shown;
  return {
    ...shown,
    intervals: await run.task(priority.request, "curvatureIntervals", sample, gene, found, placeCells),
  };
}

async function bootstrapStudy({ run, gene, placeCells, group, study }: Subject): Promise<BootstrapStudy> {
  const genes = {
    genes: Uint32Array.of(gene),
    gamma: Float32Array.of(study.gamma),
    used: Uint8Array.of(Number(study.used)),
  };
  const watched = group === undefined ? [placeCells[0]] : [];
  const { intervals, slopes, velocity } = await bootstrap(run, genes, { order: priority.request }, watched);
  const [{ gamma, velocitySpread, low, high }] = intervals;
  const place = group ?? run.groups.names.length;
  const fitted = slopes.filter((refit) => traits[study.method].hasTime && !Number.isNaN(refit.gamma[0]));
  return {
    design: designOf(run).design,
    gamma,
    velocity: velocitySpread[place],
    draws: {
      alpha: Float32Array.from(slopes, (refit) => refit.alpha[0]),
      gamma: Float32Array.from(slopes, (refit) => refit.gamma[0]),
      velocity: Float32Array.from(velocity, (refit) => refit[place]),
    },
    curves: fitted.slice(0, mostCurves).map(({ parameters }) => run.core.outline(run.core.ratesIn(parameters, 0))),
    low,
    high,
  };
}

async function restStudy({ run, sample, gene, study }: Subject): Promise<RestStudy | null> {
  const at = sample.preprocessed.genes.indexOf(gene);
  if (at < 0) return null;
  const method = traits[study.method].slow ? defaultMethod : study.method;
  const { group, excess, low, high, adjustedP, clusters } = await geneEvidence(
    run.with({ methods: [method], geneModel: "auto" }),
  );
  if (Number.isNaN(excess[at])) return null;
  return {
    method,
    group: (clusters ?? run.groups.names)[group[at]],
    excess: excess[at],
    low: low[at],
    high: high[at],
    adjustedP: adjustedP[at],
    beyondRest: isCalled(adjustedP[at]),
  };
}

/** Calls `onUpdate` with the study so far as each part finishes. */
export async function studyGene(
  run: Run,
  gene: number,
  request: StudyRequest,
  onUpdate?: (study: GeneStudy) => void,
): Promise<GeneStudy> {
  const wanted = request.approaches ?? approaches;
  if (!wanted.every((approach) => approaches.includes(approach)))
    throw new InputError(`The approaches are ${approaches.join(", ")}.`);
  designOf(run);
  const subject = await subjectOf(run, gene, request);
  const { study } = subject;
  const add = async <Part extends keyof GeneStudy>(part: Part, value: Promise<GeneStudy[Part]>): Promise<void> => {
    study[part] = await value;
    onUpdate?.(study);
  };
  onUpdate?.(study);
  await Promise.all([
    (wanted.includes("curvature") || traits[study.method].hasTime) && add("quality", fitQuality(subject)),
    wanted.includes("curvature") && add("curvature", curvatureStudy(subject)),
    wanted.includes("sensitivity") && add("sensitivity", sensitivity(subject, request.withoutCells ?? [])),
    wanted.includes("bootstrap") && add("bootstrap", bootstrapStudy(subject)),
    wanted.includes("rest") && add("rest", restStudy(subject)),
  ]);
  return { ...study, sentence: sentenceFor(study) };
}
