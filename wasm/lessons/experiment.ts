// A small simulation, analysed as any data is, with the truth beside each estimate.

import type { GeneStudy, StudyRequest } from "../analyses/genes/study-results.js";
import { Dataset } from "../dataset.js";
import { joined, picked } from "../model/arrays.js";
import { geneMethod } from "../model/method-traits.js";
import type { Options } from "../model/options.js";
import { type SimulationOptions, simulationOptions } from "../model/simulation-options.js";
import { directed, wholeFit } from "../pipeline/fit.js";
import { asPoints } from "../pipeline/map.js";
import type { CellMap, Measure, Results } from "../pipeline/results.js";
import { type Run, wholeSample } from "../pipeline/run.js";
import { cellCosines } from "../pipeline/velocities.js";
import { type ArrowGrid, using, type Velocities } from "../runtime/core.js";
import type { Platform } from "../runtime/pool.js";

export interface ExperimentPlan {
  simulation: Partial<SimulationOptions>;
  /** One analysis for each. The truth is compared with the first. */
  analyses: Partial<Options>[];
  /** Studies the gene that most clearly rises and then falls. */
  study?: StudyRequest;
  /** Also measures the same cells twice, each time at half the depth. */
  replicates?: boolean;
}

export interface Experiment {
  analyses: Results[];
  /** For each analysed cell. */
  time: Float32Array;
  rank: Float32Array;
  grid: ArrowGrid;
  /** Between the fitted and the true velocity. */
  cosine: Measure;
  gene?: { study: GeneStudy; gamma: number; velocity: Float32Array; atPlace: number };
  /** The median coherence of two real replicates. */
  replicates?: number;
}

async function withSimulation<Value>(
  platform: Platform,
  simulation: SimulationOptions,
  use: (data: Dataset) => Promise<Value>,
): Promise<Value> {
  const data = await Dataset.open(platform, { simulation, files: [], reading: {} });
  return use(data).finally(() => data.close());
}

async function velocitiesOf(run: Run): Promise<Velocities> {
  return (await wholeFit(run, geneMethod(run.options))).velocities;
}

async function realCoherence(
  platform: Platform,
  simulation: SimulationOptions,
  { core, options }: Run,
): Promise<number> {
  const half = { ...simulation, depth: simulation.depth / 2, size: simulation.size / 2 };
  const fit = (replicate: number): Promise<Velocities> =>
    withSimulation(platform, { ...half, replicate }, (data) => velocitiesOf(data.request({ ...options, minDepth: 0 })));
  return core.quantile(cellCosines(core, await fit(1), await fit(2), simulation.cells), 0.5);
}

export async function experiment(platform: Platform, plan: ExperimentPlan): Promise<Experiment> {
  const simulation = simulationOptions(plan.simulation);
  return withSimulation(platform, simulation, async (data) => {
    const analyses: Results[] = [];
    for (const options of plan.analyses) analyses.push(await data.analyze(options));
    const run = data.request(plan.analyses[0]);
    const { core, cells } = run;
    const truth = using(new core.Simulation(simulation), (made) => ({
      time: picked(made.cells().time, cells.index),
      slopes: made.slopes(),
      velocity: made.velocity(0, simulation.genes),
    }));
    const velocityOf = (gene: number): Float32Array =>
      picked(truth.velocity.subarray(gene * simulation.cells), cells.index);
    const fitted = await velocitiesOf(run);
    const exact = { ...fitted, values: joined(Float32Array, Array.from(fitted.genes, velocityOf)) };
    const truthOnGraph = directed(await wholeSample(run), exact, run.method(geneMethod(run.options)));
    const map = analyses[0].findings.map as CellMap;

    const studied = async (request: StudyRequest): Promise<Experiment["gene"]> => {
      const swings = data.annotations.genes.map((_, gene) => {
        const [low, high] = [0.1, 0.9].map((share) => core.quantile(velocityOf(gene), share));
        return Math.min(-low, high);
      });
      const gene = swings.indexOf(Math.max(...swings));
      const study = await data.gene(data.annotations.genes[gene], { ...plan.analyses[0], ...request });
      const place = run.cellsOfGroup(run.groups.names.indexOf(study.place.name));
      const velocity = velocityOf(gene);
      return { study, gamma: truth.slopes[gene], velocity, atPlace: core.mean(picked(velocity, place)) };
    };
    return {
      analyses,
      time: truth.time,
      rank: core.normalisedRanks(truth.time),
      grid: core.field(truthOnGraph, asPoints(map), false).grid,
      cosine: run.measure(cellCosines(core, fitted, exact, cells.index.length)),
      gene: plan.study && (await studied(plan.study)),
      replicates: plan.replicates ? await realCoherence(platform, simulation, run) : undefined,
    };
  });
}
