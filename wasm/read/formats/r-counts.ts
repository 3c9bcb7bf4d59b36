// The counts of an R object that has spliced and unspliced assays. They are read in a second pass, a cell at a time.
import { uniqueNames } from "../../model/annotations.js";
import { InputError, listed } from "../../model/errors.js";
import type { Layer } from "../../model/layers.js";
import type { ReadOptions } from "../../model/read-options.js";
import { leftOutSentence } from "../../model/words.js";
import { unpacked } from "../compression.js";
import type { Access, Entry } from "../entries.js";
import { groupColumn } from "../metadata/table.js";
import {
  type Candidate,
  type Context,
  chooseLayers,
  chosenEntries,
  conventionOf,
  requireShape,
  roleOf,
  type SampleCounts,
} from "../sample.js";
import { embeddingOf } from "./anndata-frames.js";
import { geneIdColumns, geneSymbolColumns } from "./names.js";
import { dimensionsOf, type RMatrix, type RObject, readRObject, readRTable, slot, textsOf } from "./r-objects.js";
import { Cursor, type RValue, rType } from "./r-stream.js";

interface Placed extends RMatrix {
  role: number;
  name: string;
}

/** A sparse matrix's rows are held whole, since its values come only after them. */
const mostEntries = 5e8;
const rowsAtOnce = 2 ** 20;

/** The names that every layer has in some matrix, in the order of `all`. */
function inEveryLayer(all: string[], layers: RMatrix[][], axis: "cells" | "genes"): string[] {
  const sets = layers.map((matrices) => new Set(matrices.flatMap((matrix) => uniqueNames(matrix[axis]))));
  return [...new Set(all)].filter((name) => sets.every((set) => set.has(name)));
}

async function stageMatrix(
  context: Context,
  seek: (offset: number) => Promise<Cursor>,
  matrix: Placed,
  cellOf: number[],
  geneOf: number[],
  width: number,
): Promise<void> {
  const { value, cells, genes, role, name } = matrix;
  const [rows, pointers] = [slot(value, "i"), slot(value, "p")?.numbers];
  const values = rows ? slot(value, "x") : value;
  const isNumbers = (own?: RValue): boolean =>
    own?.offset !== undefined && [rType.integer, rType.real].includes(own.type);
  if (!values || !isNumbers(values) || (rows && !(pointers && isNumbers(rows)))) {
    const kind = textsOf(slot(value, "class"))[0] ?? "unusual matrix";
    throw new InputError(
      `Its ${name} counts are a ${kind}, which velosplit cannot read. Convert them with as(counts, "CsparseMatrix").`,
    );
  }
  const startOf = (cell: number): number => pointers?.[cell] ?? cell * genes.length;
  const isOrdered = startOf(0) === 0 && cells.every((_, cell) => startOf(cell) <= startOf(cell + 1));
  const isWhole = startOf(cells.length) === values.length && (rows ?? values).length === values.length;
  const damaged = new InputError(`Its ${name} counts are damaged: they do not fit their shape and names.`);
  if (String(dimensionsOf(value)) !== String([genes.length, cells.length]) || !isOrdered || !isWhole) throw damaged;
  if (rows && rows.length > mostEntries)
    throw new InputError(`Its ${name} counts have more than ${mostEntries} values that are not zero.`);

  const rowOf = rows && new Uint32Array(rows.length);
  if (rows && rowOf) {
    const cursor = await seek(rows.offset ?? 0);
    for (let at = 0; at < rows.length; at += rowsAtOnce)
      rowOf.set(await cursor.numbers(rows.type, Math.min(rowsAtOnce, rows.length - at)), at);
  }
  const cursor = await seek(values.offset ?? 0);
  for (const [column, cell] of cellOf.entries()) {
    const start = startOf(column);
    const counts = await cursor.numbers(values.type, startOf(column + 1) - start);
    const list = { width, index: [] as number[], value: [] as number[] };
    for (let at = 0; at < counts.length; at++) {
      const gene = geneOf[rowOf ? rowOf[start + at] : at];
      if (gene === undefined) throw damaged;
      if (gene < 0 || counts[at] === 0) continue;
      list.index.push(gene);
      list.value.push(counts[at]);
    }
    if (cell >= 0) context.staging.addLists(role, { ...list, start: [0, list.index.length] }, cell, true);
  }
}

async function stageMatrices(
  context: Context,
  entry: Entry,
  matrices: Placed[],
  cells: string[],
  genes: string[],
): Promise<void> {
  const stream = await unpacked(context, entry);
  const [cellAt, geneAt] = [cells, genes].map((names) => new Map(names.map((name, at) => [name, at])));
  const offsetOf = ({ value }: Placed): number => (slot(value, "i") ?? value).offset ?? 0;
  let cursor = new Cursor(stream);
  const seek = async (offset: number): Promise<Cursor> => {
    if (offset < cursor.position) cursor = await cursor.close().then(() => new Cursor(stream));
    await cursor.skipTo(offset);
    return cursor;
  };
  try {
    for (const matrix of matrices.toSorted((a, b) => offsetOf(a) - offsetOf(b))) {
      const cellOf = uniqueNames(matrix.cells).map((name) => cellAt.get(name) ?? -1);
      await stageMatrix(
        context,
        seek,
        matrix,
        cellOf,
        uniqueNames(matrix.genes).map((name) => geneAt.get(name) ?? -1),
        genes.length,
      );
    }
  } finally {
    await cursor.close();
  }
}

async function readRCounts(context: Context, entry: Entry, object: RObject): Promise<SampleCounts> {
  const available = [...object.assays.keys()];
  const layers = chooseLayers(available, context.options);
  const chosen = chosenEntries(layers).map(([role, name]) =>
    (object.assays.get(name) ?? []).map((matrix) => ({ ...matrix, role, name })),
  );
  const all = uniqueNames(object.cells);
  const cells = inEveryLayer(all, chosen, "cells");
  const genes = inEveryLayer(
    chosen[0].flatMap((matrix) => uniqueNames(matrix.genes)),
    chosen,
    "genes",
  );
  requireShape(context, cells.length, genes.length);
  for (const matrices of chosen) {
    const names = matrices.flatMap((matrix) => uniqueNames(matrix.cells));
    if (new Set(names).size < names.length)
      throw new InputError(`The layers of its ${matrices[0].name} assay share cells. Join them with JoinLayers.`);
  }
  await stageMatrices(context, entry, chosen.flat(), cells, genes);

  const table = await readRTable(context, entry, context.options.reduction);
  const rowOf = new Map(all.map((name, row) => [name, row]));
  const ofCells = <Value>(values: Value[]): Value[] => cells.map((name) => values[rowOf.get(name) ?? 0]);
  const geneColumn = (pattern: RegExp): string[] | undefined => {
    const column = object.geneColumns.find(
      ([name, { strings }]) => pattern.test(name) && strings?.length === genes.length,
    );
    return column && textsOf(column[1]);
  };
  const lostGenes = new Set(chosen.flat().flatMap((matrix) => uniqueNames(matrix.genes))).size - genes.length;
  const lost = Object.entries({ cell: all.length - cells.length, gene: lostGenes }).filter(([, count]) => count > 0);
  return {
    ...{ format: object.format, layers, available, convention: conventionOf(layers), cells, genes },
    geneIds: geneColumn(geneIdColumns),
    geneSymbols: geneColumn(geneSymbolColumns),
    columns: table.columns.flatMap(({ name, values }) => groupColumn(name, ofCells(values))),
    embeddings: table.embeddings.flatMap(({ name, axes: [x, y] }) =>
      embeddingOf(name, ofCells(x.map((own, row) => [own, y[row]])).flat(), cells.length),
    ),
    reductions: table.reductions,
    reduction: table.reduction && { ...table.reduction, rows: ofCells(table.reduction.rows) },
    notes: lost.map(([noun, count]) => leftOutSentence(count, noun, "not in every layer")),
  };
}

/** None if the object lacks either layer. It is then a table of cells. */
export async function rCandidates(access: Access, entry: Entry, options: ReadOptions): Promise<Candidate[]> {
  // A file that merely lies in a folder may hold anything.
  const object = await readRObject(access, entry).catch((error) =>
    entry.depth > 0 && error instanceof InputError ? undefined : Promise.reject(error),
  );
  const assays = [...(object?.assays.keys() ?? [])];
  const hasLayer = (layer: Layer): boolean =>
    assays.some((name) => roleOf(name) === layer || name.toLowerCase() === options[layer]?.toLowerCase());
  if (!object || !hasLayer("unspliced")) return [];
  return [
    { path: entry.path, entries: [entry], isFromR: true, read: (context) => readRCounts(context, entry, object) },
  ];
}

/** Says why an R object among some files is not enough alone. */
export async function withoutLayers(access: Access, entries: Entry[]): Promise<InputError | undefined> {
  const entry = entries.find(({ isFromR, depth }) => isFromR && depth === 0);
  if (!entry) return undefined;
  const { format, assays } = await readRObject(access, entry);
  const names = [...assays.keys()];
  return new InputError(
    `${entry.path}: The ${format} object has no unspliced counts; its assays are ${listed(names)}. ` +
      "Give it together with looms or a quantifier's output, and it supplies their groups and map.",
    { files: { onlyTables: true }, layers: names.length > 1 ? names : undefined },
  );
}
