// What shows whether the split can be believed.
import { joinedFields, range } from "../../model/arrays.js";
import { type PerLayer, perLayer } from "../../model/layers.js";
import { blocksByTask } from "../../model/method-traits.js";
import type { Method } from "../../model/options.js";
import { directingRun } from "../../pipeline/directing.js";
import { directed, fewestVelocityGenes, wholeFit } from "../../pipeline/fit.js";
import { oneSeed } from "../../pipeline/halves.js";
import { asPoints, umapOf } from "../../pipeline/map.js";
import type { CellMap } from "../../pipeline/results.js";
import { halfOf, type Run, splitOf, wholeSample } from "../../pipeline/run.js";
import { prepared, splitFor } from "../../pipeline/samples.js";
import { priority } from "../../pipeline/step.js";
import { inMsUnits } from "../../pipeline/velocities.js";
import type { UnseenSpeed } from "../../runtime/core.js";
import type { HalfField, SplitCheck } from "./results.js";

export async function halfFields(run: Run, sharedMap: Promise<CellMap>): Promise<HalfField[]> {
  const [name] = run.options.methods;
  const { velocities } = await oneSeed(run, name, 0);
  return Promise.all(
    velocities.map(async (own, side) => {
      const half = await prepared(run, halfOf(run, 0, side), priority.checks);
      const map = await (run.options.halfMaps === "own" ? umapOf(run, half, priority.checks, "own umap") : sharedMap);
      if (own.genes.length < fewestVelocityGenes) return { map };
      const fit = directed(half, own, run.method(name));
      return { map, grid: (await run.cachedTask(priority.checks, "field", fit, asPoints(map), false)).grid };
    }),
  );
}

export async function checkSplit(run: Run): Promise<PerLayer<SplitCheck>> {
  const [whole, part, split] = await Promise.all([
    wholeSample(run),
    wholeSample(directingRun(run)),
    splitFor(run, splitOf(run, 0)),
  ]);
  const tasks = await Promise.all(
    blocksByTask(whole.preprocessed.genes, part.preprocessed.depth.spliced.length).map((blocks) =>
      run.cachedTask(priority.checks, "diagnoseSplit", part, blocks, split),
    ),
  );
  return perLayer((layer) => {
    const found = joinedFields(
      tasks.flat().map((block) => block[layer]),
      ["mean", "zeroShare", "rawCorrelation", "residualCorrelation"],
    );
    // The paper's size claims halves that are uncorrelated outright; the others, only given the cell's own mean.
    const correlation = run.options.dispersion === "paper" ? found.rawCorrelation : found.residualCorrelation;
    return { ...found, correlation, medianCorrelation: run.core.quantile(correlation, 0.5) };
  });
}

export async function unseenSpeed(run: Run, name: Method): Promise<UnseenSpeed> {
  const { genes, values } = inMsUnits((await wholeFit(directingRun(run), name)).velocities);
  const splits = await Promise.all(range(run.options.seeds).map((replicate) => oneSeed(run, name, replicate)));
  return run.core.unseenSpeed(genes, values, splits);
}
