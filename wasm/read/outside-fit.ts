// An .h5ad that another program has fitted.
import type { Annotations } from "../model/annotations.js";
import { positionsWhere, rowsOf } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import type { InputFile } from "../model/recipe.js";
import type { GeneRule } from "../model/selection-options.js";
import { type SplitMark, splitKey } from "../model/split-mark.js";
import type { Graph } from "../runtime/core.js";
import { type Access, about, entryOf } from "./entries.js";
import { embeddingsIn, readCellNames, readColumns, readGeneNames } from "./formats/anndata-frames.js";
import { readHdf5 } from "./formats/hdf5.js";
import { arrayAt, child, isArray, isGroup, type StoredGroup, type StoredNode } from "./formats/store.js";

export interface OutsideFit extends Pick<Annotations, "cells" | "genes" | "columns" | "embeddings"> {
  rule: GeneRule;
  /** Positions in `genes`. The matrices run gene after gene over these. */
  used: Uint32Array;
  values: Float32Array;
  /** For each of `genes`, if the file has velocity_genes. */
  flags?: ArrayLike<number>;
  ms?: Float32Array;
  neighbours?: Graph;
  /** scVelo's name for the model. */
  mode?: string;
  mark?: SplitMark;
}

const mostValues = 5e8;
const sliceValues = 2 ** 22;

async function sparseLists(node: StoredNode, width: number): Promise<Graph> {
  const [value, index, start] = await Promise.all(
    ["data", "indices", "indptr"].map(async (name) => (await arrayAt(node, name)).numbers()),
  );
  const lists = {
    width,
    start: Uint32Array.from(start),
    index: Uint32Array.from(index),
    value: Float32Array.from(value),
  };
  const isSound =
    lists.start.at(-1) === value.length &&
    index.length === value.length &&
    lists.start.every((at, list) => list === 0 || at >= start[list - 1]);
  if (!isSound || lists.index.some((at) => at >= width))
    throw new InputError(`${node.path} is damaged: its sparse indices do not fit its shape.`);
  return lists;
}

/** Gene after gene. */
async function matrixOf(node: StoredNode, cells: number, genes: number): Promise<Float32Array> {
  const shape = isArray(node) ? node.shape : node.attribute("shape");
  if (String(shape) !== String([cells, genes]))
    throw new InputError(`${node.path} is not ${cells} cells by ${genes} genes, as the names are.`);
  const values = new Float32Array(cells * genes);
  if (isArray(node)) {
    const step = node.chunkRows * Math.ceil(sliceValues / genes / node.chunkRows);
    for (let first = 0; first < cells; first += step) {
      const rows = await node.numbers([first, Math.min(cells, first + step)]);
      for (let at = 0; at < rows.length; at++) values[(at % genes) * cells + first + Math.floor(at / genes)] = rows[at];
    }
    return values;
  }
  const byCell = String(node.attribute("encoding-type")).startsWith("csr");
  const { start, index, value } = await sparseLists(node, byCell ? genes : cells);
  for (let list = 0; list + 1 < start.length; list++) {
    for (let at = start[list]; at < start[list + 1]; at++)
      values[byCell ? index[at] * cells + list : list * cells + index[at]] = value[at];
  }
  return values;
}

export async function textAt(file: StoredGroup, path: string): Promise<string | undefined> {
  const node = await child(file, path);
  return isArray(node) ? (await node.labels())[0] : undefined;
}

export async function fitIn(file: StoredGroup, wanted: GeneRule | "auto", parts: FitParts): Promise<OutsideFit> {
  const [layers, velocity] = [await child(file, "layers"), await child(file, "layers/velocity")];
  if (!velocity)
    throw new InputError(
      `It has no layer named velocity, so it is not a fit. Its layers are ${listed(isGroup(layers) ? layers.keys() : [])}.`,
      { notFit: true },
    );
  const [{ cells }, { genes }] = [await readCellNames(file), await readGeneNames(file)];
  if (cells.length * genes.length > mostValues)
    throw new InputError(
      `It has ${cells.length} cells by ${genes.length} genes, and the limit for a fit is ${mostValues} values. Save only the fitted genes.`,
    );
  const all = await matrixOf(velocity, cells.length, genes.length);
  const isComplete = genes.map((_, gene) =>
    all.subarray(gene * cells.length, (gene + 1) * cells.length).every(Number.isFinite),
  );
  const flagged = await child(file, "var/velocity_genes");
  const flags = flagged && (await (isArray(flagged) ? flagged : await arrayAt(flagged, "values")).numbers());
  if (wanted === "velocity-genes" && !flags) throw new InputError("It has no velocity_genes (--external-genes).");
  if (wanted === "all" && isComplete.includes(false))
    throw new InputError("Some of its velocities are missing, so not all genes can be used (--external-genes).");
  const rule = wanted !== "auto" ? wanted : isComplete.includes(false) ? "finite" : flags ? "velocity-genes" : "all";
  const used = positionsWhere(
    isComplete.map(Number),
    (finite, gene) => finite === 1 && (rule !== "velocity-genes" || flags?.[gene] === 1),
  );
  if (used.length === 0)
    throw new InputError(`None of its ${genes.length} genes has a velocity to use (rule: ${rule}).`);
  const [ms, distances, mark] = [
    await child(file, "layers/Ms"),
    await child(file, "obsp/distances"),
    await textAt(file, `uns/${splitKey}`),
  ];
  const neighbours = parts.context && isGroup(distances) ? await sparseLists(distances, cells.length) : undefined;
  return {
    cells,
    genes,
    rule,
    used,
    flags,
    values: rowsOf(all, cells.length, used),
    ms: parts.ms && ms ? rowsOf(await matrixOf(ms, cells.length, genes.length), cells.length, used) : undefined,
    neighbours: neighbours?.start.length === cells.length + 1 ? neighbours : undefined,
    columns: parts.context ? await readColumns(file, cells.length) : [],
    embeddings: parts.context ? await embeddingsIn(await child(file, "obsm"), cells.length) : [],
    mode: await textAt(file, "uns/velocity_params/mode"),
    mark: mark === undefined ? undefined : JSON.parse(mark),
  };
}

/** What is read besides the velocities. The context is the graph, the groups and the maps. */
export interface FitParts {
  ms?: boolean;
  context?: boolean;
}

export function readOutsideFit(
  access: Access,
  file: InputFile,
  rule: GeneRule | "auto",
  parts: FitParts,
): Promise<OutsideFit> {
  return about(access.core, file, () => readHdf5(access, entryOf(access, file), (root) => fitIn(root, rule, parts)));
}
