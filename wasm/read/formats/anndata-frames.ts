// obs, var and obsm, as each generation of anndata wrote them.
import {
  type Column,
  codedColumn,
  type Embedding,
  holdsTimePoints,
  labelledColumn,
  numericColumn,
} from "../../model/annotations.js";
import { range } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import { areRowNumbers, bestCellNames, type CellNaming } from "../metadata/barcodes.js";
import type { SampleCounts } from "../sample.js";
import { geneIdColumns, geneSymbolColumns } from "./names.js";
import { arrayAt, child, isArray, isGroup, type StoredArray, type StoredGroup, type StoredNode } from "./store.js";

/** A plain array; a nullable one, which is values and a mask; or a categorical one. */
async function labels(node: StoredNode | undefined): Promise<(string | undefined)[]> {
  if (!node) throw new InputError("The file is damaged or incomplete: a list of names is missing.");
  if (isArray(node)) return node.labels();
  if (node.keys().includes("codes")) {
    const levels = await labels(await child(node, "categories"));
    return Array.from(await (await arrayAt(node, "codes")).numbers(), (code) => levels[code]);
  }
  const mask = node.keys().includes("mask") ? await (await arrayAt(node, "mask")).numbers() : [];
  return (await labels(await child(node, "values"))).map((label, at) => (mask[at] ? undefined : label));
}

async function names(node: StoredNode | undefined): Promise<string[]> {
  return (await labels(node)).map((label) => label ?? "");
}

async function frame(file: StoredGroup, name: "obs" | "var"): Promise<StoredNode> {
  const node = await child(file, name);
  if (!node) throw new InputError(`The file is not a complete AnnData object: it lacks ${name}.`);
  return node;
}

async function readIndex(table: StoredNode): Promise<string[]> {
  // Up to anndata 0.6, a table is one array of records.
  if (isArray(table)) return (await table.records())[0]?.values.map(String) ?? [];
  return names(await child(table, String(table.attribute("_index") ?? "_index")));
}

export async function textColumns(table: StoredNode | undefined, keys: string[]): Promise<string[][]> {
  const columns: string[][] = [];
  for (const key of keys) {
    const node = await child(table, key);
    const isText = isArray(node)
      ? node.kind === "text" && node.shape.length === 1
      : node?.keys().some((own) => /^(codes|values)$/.test(own));
    if (isText) columns.push(await names(node));
  }
  return columns;
}

const columnOrder = (table: StoredNode): string[] => [table.attribute("column-order") ?? []].flat().map(String);

export async function readCellNames(file: StoredGroup): Promise<CellNaming> {
  const table = await frame(file, "obs");
  return bestCellNames(await readIndex(table), await textColumns(table, columnOrder(table)));
}

export async function readGeneNames(
  file: StoredGroup,
): Promise<Pick<SampleCounts, "genes" | "geneIds" | "geneSymbols">> {
  const table = await frame(file, "var");
  const keys = isGroup(table) ? table.keys() : [];
  const [[geneIds], [geneSymbols]] = [
    await textColumns(
      table,
      keys.filter((key) => geneIdColumns.test(key)),
    ),
    await textColumns(
      table,
      keys.filter((key) => geneSymbolColumns.test(key)),
    ),
  ];
  const index = await readIndex(table);
  return { genes: areRowNumbers(index) ? (geneIds ?? geneSymbols ?? index) : index, geneIds, geneSymbols };
}

/** Cluster numbers often arrive as floats, as soon as one of them is missing. */
export async function plainColumn(name: string, array: StoredArray): Promise<Column | undefined> {
  if (array.shape.length !== 1) return undefined;
  if (array.kind === "text" || array.kind === "integer") return labelledColumn(name, await array.labels());
  if (array.kind !== "float") return undefined;
  const floats = Array.from(await array.numbers());
  const areWhole = floats.every((value) => Number.isInteger(value) || Number.isNaN(value));
  if (!areWhole && !holdsTimePoints(name, floats)) return numericColumn(name, floats);
  return labelledColumn(
    name,
    floats.map((value) => (Number.isNaN(value) ? undefined : String(areWhole ? value : Number(value.toPrecision(7))))),
  );
}

async function obsColumn(name: string, node: StoredNode | undefined): Promise<Column | undefined> {
  if (isArray(node)) {
    if (!node.hasAttribute("categories")) return plainColumn(name, node);
    return codedColumn(name, await names(await node.follow("categories")), await node.numbers());
  }
  if (node?.keys().includes("codes"))
    return codedColumn(
      name,
      await names(await child(node, "categories")),
      await (await arrayAt(node, "codes")).numbers(),
    );
  return node?.keys().includes("values") ? labelledColumn(name, await labels(node)) : undefined;
}

/** The columns of obs that could be groups, and those of numbers. */
export async function readColumns(file: StoredGroup, cells: number): Promise<Column[]> {
  const table = await frame(file, "obs");
  const columns: (Column | undefined)[] = [];
  if (isArray(table)) {
    for (const { name, kind, values } of (await table.records()).slice(1)) {
      const categories = await child(file, `uns/${name}_categories`);
      if (categories) columns.push(codedColumn(name, await names(categories), values as number[]));
      else if (kind === "text" || kind === "integer") columns.push(labelledColumn(name, values.map(String)));
      else if (kind === "float") columns.push(numericColumn(name, values as number[]));
    }
  } else {
    for (const name of columnOrder(table)) columns.push(await obsColumn(name, await child(table, name)));
  }
  return columns.filter((column): column is Column => column?.codes.length === cells);
}

/** The first two axes, if there are two or three. */
export function embeddingOf(name: string, values: ArrayLike<number>, cells: number): Embedding[] {
  const axes = values.length / cells;
  if (axes !== 2 && axes !== 3) return [];
  const coordinates = Array.from(values, Math.fround).filter((_, at) => at % axes < 2);
  return [{ name, coordinates }];
}

export async function embeddingsIn(group: StoredNode | undefined, cells: number): Promise<Embedding[]> {
  if (!group) return [];
  if (isArray(group))
    return (await group.records()).flatMap(({ name, values }) => embeddingOf(name, values.flat(2) as number[], cells));
  const embeddings: Embedding[] = [];
  for (const name of group.keys()) {
    const node = await group.get(name);
    if (
      isArray(node) &&
      (node.kind === "float" || node.kind === "integer") &&
      node.shape.length === 2 &&
      node.shape[1] <= 3
    )
      embeddings.push(...embeddingOf(name, await node.numbers(), cells));
    if (!isGroup(node) || columnOrder(node).length > 3) continue;
    // zellkonverter writes a map as a data frame.
    const axes: ArrayLike<number>[] = [];
    for (const key of columnOrder(node)) {
      const axis = await child(node, key);
      if (isArray(axis) && (axis.kind === "float" || axis.kind === "integer")) axes.push(await axis.numbers());
    }
    embeddings.push(
      ...embeddingOf(
        name,
        range(cells).flatMap((cell) => axes.map((axis) => axis[cell])),
        cells,
      ),
    );
  }
  return embeddings;
}
