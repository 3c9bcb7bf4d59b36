// What velosplit takes from a Seurat or SingleCellExperiment object.
import { uniqueNames } from "../../model/annotations.js";
import { range } from "../../model/arrays.js";
import { InputError, listed } from "../../model/errors.js";
import { unpacked } from "../compression.js";
import { type Access, about, type Entry } from "../entries.js";
import { bestCellNames } from "../metadata/barcodes.js";
import type { CellTable } from "../metadata/table.js";
import { fewestAxes, isSameReduction, mostAxes } from "../reduction.js";
import { numberedNames } from "../sample.js";
import { type RValue, readRValues, rType } from "./r-stream.js";

/** One matrix of an assay, with genes as rows. A split assay has one for each sample. */
export interface RMatrix {
  value: RValue;
  cells: string[];
  genes: string[];
}

export interface RObject {
  format: "Seurat" | "SingleCellExperiment";
  cells: string[];
  columns: [name: string, RValue][];
  reductions: [name: string, RValue][];
  assays: Map<string, RMatrix[]>;
  geneColumns: [name: string, RValue][];
}

const wantedSlots = [
  "meta.data",
  "active.ident",
  "cell.embeddings",
  "cells",
  "features",
  "colData",
  "int_colData",
  "p",
];
const needlessSlots = [
  ...["graphs", "neighbors", "commands", "tools", "misc", "images", "scale.data", "jackstraw", "SCTModel.list"],
  ...["feature.loadings", "feature.loadings.projected", "metadata", "int_metadata", "unlistData"],
];

export function slot(value: RValue | undefined, ...path: string[]): RValue | undefined {
  return path.reduce((own, name) => own?.attributes.get(name), value);
}

export function textsOf(value: RValue | undefined): string[] {
  return value?.strings?.map((text) => text ?? "") ?? [];
}

function entriesOf(list: RValue | undefined): [string, RValue][] {
  const names = list?.tags ?? textsOf(slot(list, "names"));
  return list?.items?.map((item, at) => [names[at] ?? "", item]) ?? [];
}

/** A matrix's names of rows (0) or columns (1). */
function namesAlong(matrix: RValue | undefined, axis: number): string[] {
  return textsOf((slot(matrix, "Dimnames") ?? slot(matrix, "dimnames"))?.items?.[axis]);
}

export function dimensionsOf(matrix: RValue | undefined): number[] {
  return [...((slot(matrix, "Dim") ?? slot(matrix, "dim"))?.numbers ?? [0, 0])];
}

/** Seurat 5 keeps the names apart from the layers, with a table of which layer has which. */
function layersOf(assay: RValue): RMatrix[] {
  const namesIn = (table: RValue | undefined, layer: string): string[] => {
    const [names, column] = [namesAlong(table, 0), namesAlong(table, 1).indexOf(layer)];
    return names.filter((_, at) => table?.numbers?.[column * names.length + at] === 1);
  };
  const all = entriesOf(slot(assay, "layers"));
  const chosen = [/^counts$/, /^counts\./, /^data(\.|$)/].map((pattern) => all.filter(([name]) => pattern.test(name)));
  return (chosen.find(({ length }) => length > 0) ?? []).map(([name, value]) => ({
    value,
    cells: namesIn(slot(assay, "cells"), name),
    genes: namesIn(slot(assay, "features"), name),
  }));
}

function seuratMatrices(assay: RValue): RMatrix[] {
  if (slot(assay, "layers")) return layersOf(assay);
  const value = [slot(assay, "counts"), slot(assay, "data")].find((matrix) => dimensionsOf(matrix)[0] > 0);
  return value ? [{ value, cells: namesAlong(value, 1), genes: namesAlong(value, 0) }] : [];
}

function fromSeurat(object: RValue): RObject {
  const table = slot(object, "meta.data");
  const identities = slot(object, "active.ident");
  const [columns, cells] = [entriesOf(table), textsOf(slot(table, "row.names"))];
  // Until cells are clustered or labelled, their identities are their samples.
  const isOwn = identities && String(labelsOf(identities)) !== String(labelsOf(new Map(columns).get("orig.ident")));
  const isInOrder = textsOf(slot(identities, "names")).every((name, cell) => name === cells[cell]);
  return {
    format: "Seurat",
    cells,
    columns: isOwn && isInOrder ? [["ident", identities], ...columns] : columns,
    reductions: entriesOf(slot(object, "reductions")).map(([name, own]) => [name, slot(own, "cell.embeddings") ?? own]),
    assays: new Map(entriesOf(slot(object, "assays")).map(([name, assay]) => [name, seuratMatrices(assay)])),
    geneColumns: [],
  };
}

function fromExperiment(object: RValue): RObject {
  const [table, ranges, assays] = ["colData", "rowRanges", "assays"].map((name) => slot(object, name));
  const columns = entriesOf(slot(table, "listData"));
  // Older releases keep the assays in an environment.
  const list = slot(assays, "data") ?? new Map(entriesOf(slot(assays, ".xData"))).get(".->data");
  const matrices = entriesOf(slot(list, "listData"));
  const [geneCount, cellCount] = dimensionsOf(matrices[0]?.[1]);
  const orNumbered = (names: string[], prefix: string, count: number) =>
    names.length > 0 ? names : numberedNames(prefix, Math.min(count, 2e7));
  const geneNames = [
    slot(object, "NAMES"),
    slot(ranges, "partitioning", "NAMES"),
    slot(ranges, "ranges", "NAMES"),
  ].filter((names) => names?.type === rType.strings);
  const rowNames = slot(table, "rownames");
  const index = orNumbered(rowNames?.type === rType.strings ? textsOf(rowNames) : [], "cell", cellCount);
  const { cells } = bestCellNames(
    index,
    columns
      .filter(([, column]) => !Array.from(column.numbers ?? []).some((number) => number % 1))
      .map(([, column]) => labelsOf(column).map((label) => label ?? "")),
  );
  const genes = orNumbered(textsOf(geneNames[0]), "gene", geneCount);
  const reductions =
    new Map(entriesOf(slot(object, "int_colData", "listData"))).get("reducedDims") ?? slot(object, "reducedDims");
  return {
    format: "SingleCellExperiment",
    cells,
    columns,
    reductions: entriesOf(slot(reductions, "listData")),
    assays: new Map(matrices.map(([name, value]) => [name, [{ value, cells, genes }]])),
    geneColumns: [ranges, object].flatMap((own) => entriesOf(slot(own, "elementMetadata", "listData"))),
  };
}

/** A column's values as text, with a factor's codes looked up. */
function labelsOf(column: RValue | undefined): (string | undefined)[] {
  const { strings, numbers = [] } = column ?? {};
  const levels = slot(column, "levels")?.strings;
  if (strings || levels) return strings ?? Array.from(numbers, (code) => levels?.[code - 1]);
  const textOf = (number: number): string =>
    column?.type === rType.logical ? String(number !== 0).toUpperCase() : String(number);
  return Array.from(numbers, (number) => (Number.isNaN(number) ? undefined : textOf(number)));
}

const objects = new WeakMap<Entry, Promise<RObject>>();

async function objectIn(access: Access, entry: Entry): Promise<RObject> {
  const values = await readRValues(await unpacked(access, entry), (name) =>
    wantedSlots.includes(name) ? "all" : needlessSlots.includes(name) ? "none" : undefined,
  );
  const found = [...values].filter(
    ([, value]) => slot(value, "assays") && (slot(value, "meta.data") ?? slot(value, "colData")),
  );
  if (found.length > 1)
    throw new InputError(
      `It holds several objects, ${listed(found.map(([name]) => name))}. Save the one that you want with saveRDS.`,
    );
  if (found.length === 0) {
    const classes = [...values.values()].map(
      (value) => textsOf(slot(value, "class"))[0] ?? (value.items ? "list" : "plain value"),
    );
    throw new InputError(
      `It holds no Seurat (version 3 or later) or SingleCellExperiment object, only ${listed(classes, 4)}. Save one such object with saveRDS.`,
    );
  }
  const [[, object]] = found;
  return slot(object, "meta.data") ? fromSeurat(object) : fromExperiment(object);
}

/** Reads each file once. */
export function readRObject(access: Access, entry: Entry): Promise<RObject> {
  const object = objects.get(entry) ?? about(access.core, entry, () => objectIn(access, entry));
  objects.set(entry, object);
  return object;
}

export async function readRTable(access: Access, entry: Entry, wanted?: string): Promise<CellTable> {
  const { cells, columns, reductions } = await readRObject(access, entry);
  const names = uniqueNames(columns.map(([name]) => name));
  const matrices = reductions.flatMap(([name, matrix]) => {
    const [rows, width] = dimensionsOf(matrix);
    const { numbers } = matrix;
    if (rows !== cells.length || numbers?.length !== rows * width) return [];
    const rowOf = new Map(namesAlong(matrix, 0).map((cell, row) => [cell, row]));
    const axis = (at: number): number[] => cells.map((cell, row) => numbers[at * rows + (rowOf.get(cell) ?? row)]);
    return [{ name: `X_${name.replace(/^X_/, "").toLowerCase()}`, width, axis }];
  });
  const wide = matrices.filter(({ width }) => width >= fewestAxes);
  const chosen = wide.find(({ name }) => wanted !== undefined && isSameReduction(name, wanted));
  const axes = chosen && range(Math.min(mostAxes, chosen.width)).map(chosen.axis);
  return {
    entry,
    names: cells,
    columns: columns
      .map(([, column], at) => ({ name: names[at], values: labelsOf(column) }))
      .filter(({ values }) => values.length === cells.length),
    embeddings: matrices
      .filter(({ width }) => width > 1 && width < fewestAxes)
      .map(({ name, axis }) => ({ name, axes: [0, 1].map(axis) })),
    reductions: wide.map(({ name }) => name),
    reduction: chosen && axes && { name: chosen.name, rows: cells.map((_, cell) => axes.map((axis) => axis[cell])) },
  };
}
