// The resting twins: the same molecules with no velocity in them, and what a built-in method makes of those.
import { range } from "../model/arrays.js";
import { traits } from "../model/method-traits.js";
import { fitOptionTable, type Method } from "../model/options.js";
import type { KeptFit, Prepared, Velocities } from "../runtime/core.js";
import { fewestVelocityGenes, fitOf, type Model, modelOf, wholeFit } from "./fit.js";
import { type Run, wholeSample } from "./run.js";
import { priority, step, type Work } from "./step.js";

/** The first also gives the coherence at rest. More twins gave no more power, and no fewer false calls. */
export const twinCount = 2;
const noR2Cut = (fitOptionTable.minR2 as { min: number }).min;

export function usedGenes({ preprocessed }: Prepared, { slopes }: KeptFit): Uint32Array {
  return preprocessed.genes.filter((_, at) => slopes.used[at]);
}

/** A twin has its own depths and graph, but is fitted on the genes of the data's fit, so that they can be compared. */
export async function restingFit(
  work: Work,
  twin: Prepared,
  model: Model,
  [own, fit]: [Prepared, KeptFit],
  order: number,
): Promise<KeptFit> {
  const { trained } = traits[model.name];
  const genes = trained ? own.preprocessed.genes : usedGenes(own, fit);
  const onGenes = { ...twin, preprocessed: { ...twin.preprocessed, genes } };
  const uncut = trained ? model : { ...model, minR2: noR2Cut };
  const found = await fitOf(work, onGenes, uncut, { order, kept: fit.velocities.genes });
  // Steps are always taken in the data's own Ms.
  return { ...found, velocities: { ...found.velocities, ms: new Float32Array(), time: new Float32Array() } };
}

const cachedRestingFit = step(
  (work, { twin, model, own }: { twin: Prepared; model: Model; own: [Prepared, KeptFit] }) =>
    restingFit(work, twin, model, own, priority.fit),
);

/** Fits of the twins' whole counts. None are needed if the data's own fit has too few genes for a direction. */
export async function twinFits(run: Run, name: Method): Promise<(KeptFit & { sample: Prepared })[]> {
  const own = await Promise.all([wholeSample(run), wholeFit(run, name)]);
  if (own[1].velocities.genes.length < fewestVelocityGenes) return [];
  return Promise.all(
    range(twinCount).map(async (replicate) => {
      const onTwin = run.onTwin(replicate);
      const twin = await wholeSample(onTwin);
      return { ...(await cachedRestingFit(onTwin, { twin, model: modelOf(run, name), own })), sample: twin };
    }),
  );
}

export async function twinVelocities(run: Run, name: Method): Promise<Velocities[]> {
  return (await twinFits(run, name)).map(({ velocities }) => velocities);
}
