import { InputError, listed } from "../model/errors.js";
import { referenceMethod, traits } from "../model/method-traits.js";
import { geneNamed } from "../model/names.js";
import type { Method } from "../model/options.js";
import { farEnd, wholeDirected, wholeField, wholeFit } from "./fit.js";
import { namedRootRegion } from "./named-roots.js";
import type { CellMap } from "./results.js";
import { type Run, wholeSample } from "./run.js";
import { priority } from "./step.js";

/** Where pseudotime and latent time start in the full fit, as positions among the analysed cells. */
export async function rootRegion(run: Run, map: Promise<CellMap>): Promise<Uint32Array> {
  const { rootGene } = run.options;
  const named = namedRootRegion(run);
  if (named) return named;
  const sample = await wholeSample(run);
  if (rootGene === undefined) {
    const { genes, rootRegion: inferred } = await wholeField(run, referenceMethod(run.options), map);
    return genes.length > 0 ? inferred : farEnd(run, sample);
  }
  const region = await run.cachedTask(
    priority.fit,
    "markerRegion",
    sample,
    geneNamed(run.shared.annotations, rootGene),
  );
  if (region.length === 0)
    throw new InputError(`The root gene ${listed([rootGene])} has no spliced counts. Choose another root.`);
  return region;
}

/** A method's own time, if it has one. */
export async function latentTime(run: Run, name: Method, map: Promise<CellMap>): Promise<Float32Array | undefined> {
  if (!traits[name].hasTime) return undefined;
  if (traits[name].root) return (await wholeFit(run, name)).training.cells.time;
  const [fit, region] = await Promise.all([wholeDirected(run, name), rootRegion(run, map)]);
  return run.cachedTask(priority.fit, "sharedTime", fit, region);
}
