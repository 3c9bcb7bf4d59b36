import type { Annotations } from "../model/annotations.js";
import { InputError, listed } from "../model/errors.js";
import { named } from "../model/groups.js";
import type { Points, Prepared } from "../runtime/core.js";
import type { CellMap } from "./results.js";
import { type Run, wholeSample } from "./run.js";
import { priority } from "./step.js";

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
  return name === "pca"
    ? { name, coordinates: run.core.leadingPlane(sample.preprocessed.scores).coordinates }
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
