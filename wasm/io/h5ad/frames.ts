// obs, var and obsm, as each generation of anndata wrote them.
import type { Dataset, Group, Reference } from "h5wasm";
import { InputError } from "../../errors.js";
import { type Column, codedColumn, type Embedding, labelledColumn } from "../annotations.js";
import { attribute, child, isDataset, isGroup, isNumeric, type Node, numbers, readable, typeClass } from "./hdf5.js";

type Labels = (string | undefined)[];

/** A plain array, or a nullable one, which is a group of values and a mask. */
function labels(node: Node | undefined, what: string): Labels {
  if (!isGroup(node)) return [readable(node, what).json_value].flat().map(String);
  const mask = child(node, "mask") ? numbers(child(node, "mask"), what) : [];
  return labels(child(node, "values"), what).map((label, at) => (mask[at] ? undefined : label));
}

function levels(node: Node | undefined): string[] {
  return labels(node, "the categories of a column").map((label) => label ?? "");
}

/** Up to anndata 0.6, a table is one dataset of records. */
function recordFields(table: Dataset): { name: string; type: number; values: unknown[] }[] {
  const rows = readable(table, table.path).json_value as unknown[][];
  const members = table.metadata.compound_type?.members ?? [];
  return members.map(({ name, type }, at) => ({ name, type, values: rows.map((row) => row[at]) }));
}

function frame(file: Group, name: "obs" | "var"): Node {
  const node = child(file, name);
  if (!node) throw new InputError(`The file is not a complete .h5ad: it lacks ${name}.`);
  return node;
}

function indexName(table: Group): string {
  return String(attribute(table, "_index") ?? "_index");
}

export function readNames(file: Group, name: "obs" | "var"): string[] {
  const table = frame(file, name);
  if (isDataset(table)) return recordFields(table)[0]?.values.map(String) ?? [];
  return labels(child(table, indexName(table)), `the names in ${name}`).map((label) => label ?? "");
}

function canGroup(type: number | undefined): boolean {
  return type === typeClass.string || type === typeClass.integer || type === typeClass.enum;
}

function groupColumn(name: string, node: Node | undefined): Column | undefined {
  if (child(node, "codes"))
    return codedColumn(name, levels(child(node, "categories")), numbers(child(node, "codes"), name));
  if (isDataset(node) && "categories" in node.attrs) {
    const [reference] = node.get_attribute("categories", false) as Reference[];
    return codedColumn(name, levels(node.dereference(reference) as unknown as Dataset), numbers(node, name));
  }
  const values = child(node, "values") ?? node;
  if (!isDataset(values)) return undefined;
  if (canGroup(values.metadata.type)) return labelledColumn(name, labels(node, name));
  // Cluster numbers often arrive as floats, as soon as one of them is missing.
  const floats = isNumeric(values) ? Array.from(numbers(values, name)) : [0.5];
  const isWhole = floats.every((value) => Number.isInteger(value) || Number.isNaN(value));
  return isWhole
    ? labelledColumn(
        name,
        floats.map((value) => (Number.isNaN(value) ? undefined : String(value))),
      )
    : undefined;
}

function recordColumns(file: Group, table: Dataset): (Column | undefined)[] {
  return recordFields(table)
    .slice(1)
    .filter(({ type }) => canGroup(type))
    .map(({ name, values }) => {
      const categories = child(child(file, "uns"), `${name}_categories`);
      return categories
        ? codedColumn(name, levels(categories), values as number[])
        : labelledColumn(name, values.map(String));
    });
}

/** The columns of obs that could be groups. */
export function readColumns(file: Group, cells: number): Column[] {
  const table = frame(file, "obs");
  const columns = isDataset(table)
    ? recordColumns(file, table)
    : [attribute(table, "column-order") ?? []]
        .flat()
        .map((name) => groupColumn(String(name), child(table, String(name))));
  return columns.filter((column): column is Column => column?.codes.length === cells);
}

/** The first two axes of each entry of obsm that has two or three. */
export function readEmbeddings(file: Group, cells: number): Embedding[] {
  const obsm = child(file, "obsm");
  const entries: [string, ArrayLike<number>][] = [];
  if (isDataset(obsm)) {
    for (const { name, values } of recordFields(obsm)) entries.push([name, values.flat(2) as number[]]);
  }
  for (const name of isGroup(obsm) ? obsm.keys() : []) {
    const node = child(obsm, name);
    if (isDataset(node) && isNumeric(node) && node.shape?.length === 2 && node.shape[1] <= 3)
      entries.push([name, numbers(node, name)]);
  }
  return entries.flatMap(([name, values]) => {
    const axes = values.length / cells;
    const coordinates = Array.from(values, Math.fround).filter((_, at) => at % axes < 2);
    return (axes === 2 || axes === 3) && coordinates.every(Number.isFinite) ? [{ name, coordinates }] : [];
  });
}
