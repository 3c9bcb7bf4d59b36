import { chooseMap } from "../model/maps.js";
import type { Points, Prepared } from "../runtime/core.js";
import type { CellMap } from "./results.js";
import { type Run, wholeSample } from "./run.js";
import { priority } from "./step.js";

export function asPoints({ coordinates }: CellMap): Points {
  return { dimensions: 2, coordinates };
}

export async function umapOf(run: Run, { preprocessed }: Prepared, order: number, name = "umap"): Promise<CellMap> {
  const { scores, neighbours } = preprocessed;
  return { name, coordinates: (await run.cachedTask(order, "umap", scores, neighbours, run.options.seed)).coordinates };
}

export async function cellMap(run: Run, name = chooseMap(run.shared.annotations, run.options.map)): Promise<CellMap> {
  const inFile = run.shared.annotations.embeddings.find((embedding) => embedding.name === name);
  if (inFile) return restrictedMap(inFile, run.cells.index);
  const sample = await wholeSample(run);
  // A UMAP of vast data would take longer than all the rest.
  return name === "pca" || (run.isVast && run.options.map === undefined)
    ? { name: "pca", coordinates: run.core.leadingPlane(sample.preprocessed.scores).coordinates }
    : umapOf(run, sample, priority.fit);
}

export function restrictedMap(
  { name, coordinates }: { name: string; coordinates: ArrayLike<number> },
  cells: Uint32Array,
): CellMap {
  return {
    name,
    coordinates: new Float32Array(2 * cells.length).map((_, at) => coordinates[2 * cells[at >> 1] + (at & 1)]),
  };
}
