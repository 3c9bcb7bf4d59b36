import { range } from "../arrays.js";
import type { Core } from "../core/core.js";
import { type Description, layers, type PerLayer, perLayer, type SimulationOptions, using } from "../core/counts.js";
import { InputError } from "../errors.js";
import { type Annotations, labelledColumn, uniqueNames } from "./annotations.js";
import type { Hdf5 } from "./h5ad/hdf5.js";
import { packH5ad } from "./h5ad/read.js";
import { type Matrix, packMatrices, sparseRows } from "./matrix.js";
import { packSimulation } from "./simulated.js";

/** Counts that a program already holds. Each layer has one row of genes for each cell, row after row. */
export interface DenseCounts
  extends PerLayer<Float64Array | Float32Array | Uint32Array | Int32Array | Uint16Array | number[]> {
  cells: string[];
  genes: string[];
  groups?: string[];
}

/** A file is a path under Node and a Blob in a browser. */
export type Source = { file: string | Blob } | { simulation: SimulationOptions } | { counts: DenseCounts };

/** How a worker reaches files. */
export interface Files {
  blob(file: string | Blob): Promise<Blob>;
  /** Loads the HDF5 library, and says where it will find the file. */
  hdf5(file: string | Blob): Promise<{ library: Hdf5; path: string }>;
}

export interface Opened {
  bytes: Uint8Array;
  description: Description;
  depth: PerLayer<Float32Array>;
  annotations: Annotations;
}

async function packFile(core: Core, files: Files, file: string | Blob): Promise<Uint8Array> {
  const blob = await files.blob(file);
  const signature = await blob.slice(0, 9).text();
  if (signature === "VELOSPLIT") return new Uint8Array(await blob.arrayBuffer());
  if (signature.slice(1, 6) === "HDF\r\n") return packH5ad(core, await files.hdf5(file));
  throw new InputError(
    blob.size === 0
      ? "The file is empty."
      : "The file is neither .h5ad nor .velosplit. Save the spliced and unspliced counts as layers of an .h5ad file.",
  );
}

function packDense(core: Core, counts: DenseCounts): Uint8Array {
  const [cells, genes] = [counts.cells.length, counts.genes.length];
  if (layers.some((layer) => counts[layer].length !== cells * genes)) {
    throw new InputError(`Each layer needs ${cells * genes} values, for ${cells} cells by ${genes} genes.`);
  }
  const matrices = perLayer<Matrix>((layer) => ({
    cells,
    genes,
    lists: "cells",
    stripe: (first, end) => sparseRows(counts[layer].slice(first * genes, end * genes), genes),
  }));
  const column =
    counts.groups &&
    labelledColumn(
      "group",
      range(cells).map((cell) => counts.groups?.[cell]),
    );
  return packMatrices(core, matrices, () => ({
    cells: counts.cells,
    genes: uniqueNames(counts.genes),
    columns: column ? [column] : [],
    embeddings: [],
    simulated: false,
  }));
}

async function pack(core: Core, files: Files, source: Source): Promise<Uint8Array> {
  if ("simulation" in source) return packSimulation(core, source.simulation);
  return "counts" in source ? packDense(core, source.counts) : packFile(core, files, source.file);
}

export async function openSource(core: Core, files: Files, source: Source): Promise<Opened> {
  const bytes = await pack(core, files, source);
  return using(new core.PackedCounts(bytes), (counts) => {
    const description = counts.describe();
    const empty = layers.find((layer) => description.totals[layer] === 0);
    if (empty) throw new InputError(`The ${empty} layer holds only zeros. Count both spliced and unspliced molecules.`);
    if (description.identicalLayers) {
      throw new InputError(
        "The spliced and unspliced layers are identical, so one was probably saved in place of the other.",
      );
    }
    return { bytes, description, depth: core.cellDepths(counts), annotations: JSON.parse(counts.annotations()) };
  });
}
