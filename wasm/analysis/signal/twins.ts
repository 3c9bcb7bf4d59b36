// The resting twins: the same molecules with no velocity in them, and what a built-in method makes of those.
import { joined, range } from "../../arrays.js";
import type { KeptFit, RestingModel, Velocities } from "../../core/fit.js";
import { fewestVelocityGenes, fitOf, type Sample, wholeFit, wholeSample } from "../fit.js";
import { traits } from "../method-traits.js";
import { fitOptionTable, type Method } from "../options.js";
import { priority, type Run } from "../run.js";
import { allGeneBlocks } from "../split.js";

/** The first also gives the coherence at rest. More twins gave no more power, and no fewer false calls. */
export const twinCount = 2;
const noR2Cut = (fitOptionTable.minR2 as { min: number }).min;

function restingModel(run: Run): Promise<RestingModel> {
  return run.cached(["resting model"], async () => {
    const { preprocessed } = await wholeSample(run);
    const [odds, ...correlations] = await Promise.all([
      run.task(priority.signal, "restingOdds", run.selection),
      ...allGeneBlocks(run).map((genes) =>
        run.task(priority.signal, "labelCorrelations", run.selection, preprocessed, genes),
      ),
    ]);
    return { ...odds, correlation: joined(Float32Array, correlations) };
  });
}

/** The run as it would be on the twin's counts. */
export async function twinOf(run: Run, replicate: number): Promise<Run> {
  return run.onTwin({ seed: run.options.seed, replicate, model: await restingModel(run) });
}

export function usedGenes({ preprocessed }: Sample, { slopes }: KeptFit): Uint32Array {
  return preprocessed.genes.filter((_, at) => slopes.used[at]);
}

/** A twin has its own depths and graph, but is fitted on the genes of the data's fit, so that they can be compared. */
export async function restingFit(twin: Run, sample: Sample, name: Method, own: Sample, fit: KeptFit): Promise<KeptFit> {
  const { trained } = traits[name];
  const genes = trained ? own.preprocessed.genes : usedGenes(own, fit);
  const onGenes = { ...sample, key: ["resting", sample.key], preprocessed: { ...sample.preprocessed, genes } };
  const found = await fitOf(trained ? twin : twin.with({ minR2: noR2Cut }), onGenes, name, {
    kept: fit.velocities.genes,
  });
  // Steps are always taken in the data's own Ms.
  return { ...found, velocities: { ...found.velocities, ms: new Float32Array(), time: new Float32Array() } };
}

/** Of whole counts. None are needed if the data's own fit has too few genes for a direction. */
export async function twinFits(run: Run, name: Method): Promise<(KeptFit & { sample: Sample })[]> {
  const [own, fit] = await Promise.all([wholeSample(run), wholeFit(run, name)]);
  if (fit.velocities.genes.length < fewestVelocityGenes) return [];
  return Promise.all(
    range(twinCount).map(async (replicate) => {
      const twin = await twinOf(run, replicate);
      const sample = await wholeSample(twin);
      const found = twin.cached(["resting fit", run.method(name)], () => restingFit(twin, sample, name, own, fit));
      return { ...(await found), sample };
    }),
  );
}

export async function twinVelocities(run: Run, name: Method): Promise<Velocities[]> {
  return (await twinFits(run, name)).map(({ velocities }) => velocities);
}
