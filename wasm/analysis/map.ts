import { InputError, listed } from "../errors.js";
import type { Annotations } from "../io/annotations.js";
import { type Sample, wholeSample } from "./fit.js";
import { named } from "./groups.js";
import type { CellMap } from "./results.js";
import type { Run } from "./run.js";

const likelyEmbeddings = [/^X_umap$/i, /umap/i, /tsne|draw_graph|phate/i, /^(?!.*(velocity|spatial))/i];

/** The file's embeddings, then the two that can be computed. */
export function mapNames({ embeddings }: Annotations): string[] {
  return [...new Set([...embeddings.map(({ name }) => name), "umap", "pca"])];
}

export function chooseMap(annotations: Annotations, wanted: string | undefined): string {
  const names = mapNames(annotations);
  if (wanted === undefined) {
    const inFile = annotations.embeddings.map(({ name }) => name).filter((name) => !name.startsWith("velocity_"));
    return likelyEmbeddings.flatMap((pattern) => inFile.filter((name) => pattern.test(name)))[0] ?? "umap";
  }
  const name = names[named(wanted, names)];
  if (name === undefined)
    throw new InputError(`There is no map named ${listed([wanted])}. The maps are ${listed(names)}.`);
  return name;
}

export function umapOf(run: Run, { key, order, preprocessed }: Sample): Promise<CellMap> {
  const { seed } = run.options;
  return run.cached(["umap", key, seed], async () => {
    const { coordinates } = await run.task(order, "umap", preprocessed.scores, preprocessed.neighbours, seed);
    return { name: key === "whole" ? "umap" : "own umap", coordinates };
  });
}

export async function cellMap(run: Run, name: string): Promise<CellMap> {
  const inFile = run.engine.annotations.embeddings.find((embedding) => embedding.name === name);
  if (inFile) return restrictedMap(inFile, run.cells.index);
  const sample = await wholeSample(run);
  return name === "pca"
    ? { name, coordinates: run.core.leadingPlane(sample.preprocessed.scores).coordinates }
    : umapOf(run, sample);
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
