import { positionsWhere } from "../arrays.js";
import { wholeField, wholeFit, wholeSample } from "./fit.js";
import { traits } from "./method-traits.js";
import type { Method } from "./options.js";
import { rootRegion } from "./pseudotime/roots.js";
import type { CellMap, Findings } from "./results.js";
import { priority, type Report, type Run, Ticks } from "./run.js";

export async function latentTime(run: Run, name: Method, map: Promise<CellMap>): Promise<Float32Array | undefined> {
  if (!traits[name].hasTime) return undefined;
  if (traits[name].root) return (await wholeFit(run, name)).training.cells.time;
  const [{ preprocessed }, { velocities }, { region, key }] = await Promise.all([
    wholeSample(run),
    wholeFit(run, name),
    rootRegion(run, map),
  ]);
  const method = run.method(name);
  return run.cached(["latent time", method, key], () =>
    run.task(priority.fit, "sharedTime", velocities, preprocessed.neighbours, method, region),
  );
}

export async function chosenGenes(run: Run): Promise<Findings["genes"]> {
  const { filteredGenes, genes, scores } = (await wholeSample(run)).preprocessed;
  run.engine.filteredGenes = filteredGenes;
  return { filtered: filteredGenes, fitted: genes, components: scores.dimensions };
}

export async function fitStage(run: Run, method: Method, map: Promise<CellMap>, report: Report): Promise<void> {
  const ticks = new Ticks(report, 0.99, (loss) =>
    report(0, (findings) => {
      findings.losses[method] = loss;
    }),
  );
  const { slopes, speed, training } = await wholeFit(run, method, ticks);
  const [{ grid, localCoherence }, time] = await Promise.all([
    wholeField(run, method, map),
    latentTime(run, method, map),
  ]);
  const { cells, depthCorrelation, reversed, loss } = training;
  const logged = (variance?: Float32Array) => variance && run.measure(variance.map(Math.log10));
  report(1 - ticks.reported, (findings) => {
    if (traits[method].trained) findings.losses[method] = loss;
    findings.fits[method] = {
      ...slopes,
      speed,
      usedGenes: positionsWhere(slopes.used, Boolean).length,
      grid,
      local: run.measure(localCoherence),
      latentTime: time,
      intrinsic: logged(cells.intrinsic),
      extrinsic: logged(cells.extrinsic),
      orientation: traits[method].root === "named" ? { depthCorrelation, reversed } : undefined,
    };
  });
}
