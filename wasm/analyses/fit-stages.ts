// What every analysis starts from: the graph, the map, and each method's fit on all counts.
import { positionsIn, positionsWhere, scattered } from "../model/arrays.js";
import { geneMethod, methodLabel, referenceMethod, traits } from "../model/method-traits.js";
import type { Method } from "../model/options.js";
import { directing } from "../pipeline/directing.js";
import { cachedFit, wholeField, wholeFit, wholeFitting } from "../pipeline/fit.js";
import type { CellMap, Findings } from "../pipeline/results.js";
import { latentTime } from "../pipeline/roots.js";
import { type Run, wholeSample } from "../pipeline/run.js";
import { sizesOf } from "../pipeline/samples.js";
import { priority } from "../pipeline/step.js";
import { Ticks } from "../runtime/progress.js";
import { type Advance, type Planning, type Stage, single } from "./analysis.js";

async function chosenGenes(run: Run): Promise<Findings["genes"]> {
  const { filteredGenes, genes, scores } = (await wholeSample(run)).preprocessed;
  run.shared.filteredGenes = filteredGenes;
  return { filtered: filteredGenes, fitted: genes, components: scores.dimensions };
}

async function fitStage(run: Run, method: Method, map: Promise<CellMap>, advance: Advance): Promise<void> {
  const ticks = new Ticks(advance, 0.99, (loss) =>
    advance(0, (findings) => {
      findings.losses[method] = loss;
    }),
  );
  const { slopes, speed, training } = await wholeFit(run, method, ticks);
  const [part, partMap] = directing(run, map);
  const [{ grid, localCoherence }, time] = await Promise.all([
    wholeField(part, method, partMap),
    latentTime(run, method, map),
  ]);
  const { cells, depthCorrelation, reversed, loss } = training;
  const { index } = run.cells;
  const logged = (variance?: Float32Array) => variance && run.measure(run.core.log10Of(variance));
  advance(1 - ticks.reported, (findings) => {
    if (traits[method].trained) findings.losses[method] = loss;
    findings.fits[method] = {
      ...slopes,
      speed,
      usedGenes: positionsWhere(slopes.used, Boolean).length,
      grid,
      local: run.measure(scattered(localCoherence, positionsIn(index, part.cells.index), index.length)),
      latentTime: time,
      intrinsic: logged(cells.intrinsic),
      extrinsic: logged(cells.extrinsic),
      orientation: traits[method].root === "named" ? { depthCorrelation, reversed } : undefined,
    };
  });
}

export function fitStages({ run, map, outside }: Planning): (Stage | false)[] {
  const { options, whole } = run;
  const summaries = async (): Promise<Findings["outside"]> =>
    Object.fromEntries(await Promise.all(outside.map(async (method) => [method.name, await method.summary(run, map)])));
  return [
    single("Finding neighbours", 1, "genes", () => chosenGenes(run)),
    single("Laying out the map", 0.1, "map", () => map),
    ...[...new Set([...options.methods, referenceMethod(options), geneMethod(options)])].map((method) => ({
      name: traits[method].trained ? `Training ${methodLabel(options, method)}` : "Fitting velocities",
      cost: 1 + (cachedFit.isCached(run, wholeFitting(run, method)) ? 0 : run.cost(method)),
      work: (advance: Advance) => fitStage(run, method, map, advance),
    })),
    single("Estimating dispersions", 0.5, "sizes", () => sizesOf(run, { of: whole, dispersion: options.dispersion })),
    single("Checking for reads", 0.1, "rareGeneCount", async () =>
      run.cachedTask(priority.signal, "rareGeneCount", (await wholeSample(run)).selection),
    ),
    outside.length > 0 && single("Reading outside fits", outside.length, "outside", summaries),
  ];
}
