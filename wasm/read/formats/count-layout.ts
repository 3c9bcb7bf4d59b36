// Where a table of counts has its names and its numbers.
import { range } from "../../model/arrays.js";
import { InputError, listed } from "../../model/errors.js";
import { numberOf, type Row, type Rows } from "./text.js";

export interface Layout {
  /** The header's line. */
  header: number;
  /** How many fields a row has, and the one that holds its name. */
  width: number;
  label: number;
  /** The fields that hold counts, and their names. */
  fields: number[];
  columns: string[];
  corner: string;
  firstLabels: string[];
  /** The first rows, by their names. */
  head: Map<string, string[]>;
}

/** Numbers that describe a row, as featureCounts, pandas, scanpy and Seurat add them. */
const notCounts =
  /^(|chr|chromosome|start|end|length|#|no\.?|index|unnamed: \d+|entrez(gene)?([_. ]?id)?|(seurat_)?clusters?|leiden|louvain|batch|n_?(counts?|genes|feature)(_\w+)?|total_counts)$/i;

export function isTotal(name: string): boolean {
  return /^((grand|row|column) ?)?(totals?|sum):?$/i.test(name);
}

function countOf(field: string, delimiter: string): number {
  if (/^\d+$/.test(field)) return Number(field);
  const grouped =
    /^[1-9]\d{0,2}([ '’\u00a0\u202f]\d{3})+$/.test(field) ||
    (delimiter === "," && /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(field));
  return grouped ? Number(field.replace(/[^\d.]/g, "")) : numberOf(field);
}

export function checkedCount({ line, fields }: Row, at: number, delimiter: string): number {
  const field = fields[at] ?? "";
  if (delimiter !== "," && (delimiter === ";" ? /^[1-9]\d{0,2}[.,]\d{3}$/ : /^[1-9]\d{0,2},\d{3}$/).test(field)) {
    throw new InputError(
      `Line ${line} has ${listed([field])}, which could be thousands or a decimal. Save the counts with no thousands separator.`,
    );
  }
  const value = countOf(field, delimiter);
  if (!Number.isNaN(value)) return value;
  throw new InputError(
    `Line ${line}, field ${at + 1}, has ${field ? listed([field]) : "nothing"} in place of a count. Write 0 where there is none.`,
  );
}

/** Of the columns of text, one called a name or a symbol, or else the first with the most different values. */
function labelAmong(texts: number[], titles: string[], body: Row[]): number | undefined {
  const variety = (at: number): number => new Set(body.map(({ fields }) => fields[at])).size;
  return (
    texts.find((at) => /name|symbol/i.test(titles[at]) && variety(at) > body.length / 2) ??
    texts.toSorted((a, b) => variety(b) - variety(a))[0]
  );
}

/** The header is the first row about as full as the rows of numbers are, which no title is. */
export function layoutOf({ rows, delimiter }: Rows): Layout {
  const isNumber = (field = ""): boolean => !Number.isNaN(countOf(field, delimiter));
  const numbersIn = ({ fields }: Row): number => fields.filter(isNumber).length;
  const some = rows.slice(0, 60);
  const numeric = some
    .filter((row) => row.fields.length > 1 && numbersIn(row) > 0)
    .sort((a, b) => numbersIn(a) - numbersIn(b));
  if (numeric.length === 0)
    throw new InputError(
      "It holds no rows of counts. A table needs names in its first row and column, and counts in the rest.",
    );
  const typical = numeric[numeric.length >> 1];
  const header = some.find(
    ({ fields }) =>
      fields.filter(Boolean).length >= numbersIn(typical) - 1 &&
      fields.length >= typical.fields.length - 1 &&
      (fields.length > 1 || typical.fields.length === 2),
  );
  const body = numeric.filter(({ line }) => line > (header?.line ?? 0));
  // R leaves out the corner.
  const titles =
    header &&
    body.every(({ fields }) => fields.length !== header.fields.length) &&
    header.fields.length === typical.fields.length - 1
      ? ["", ...header.fields]
      : (header?.fields ?? []);
  const mostly = (at: number, test: (field: string) => unknown): boolean =>
    body.filter(({ fields }) => test(fields[at] ?? "")).length > body.length / 2;
  const texts = range(titles.length).filter((at) => mostly(at, (field) => field && !isNumber(field)));
  const label = labelAmong(texts, titles, body) ?? typical.fields.findIndex(Boolean);
  const fields = range(titles.length).filter(
    (at) => at !== label && !notCounts.test(titles[at]) && !isTotal(titles[at]) && !texts.includes(at),
  );
  const columns = fields.map((at) => titles[at]);
  // Names can be numbers, as Entrez ids are, but unlike counts they do not repeat.
  if (!header || columns.length === 0 || (columns.every(isNumber) && new Set(columns).size < columns.length))
    throw new InputError(`No row above line ${typical.line} names its columns of counts. The table needs a header.`);
  return {
    header: header.line,
    width: titles.length,
    label,
    fields,
    columns,
    corner: titles[label] ?? "",
    head: new Map(body.map((row) => [row.fields[label], row.fields])),
    firstLabels: rows.filter((row) => row.line > header.line).map((row) => row.fields[label] ?? ""),
  };
}

const fewestAlike = 10;

/** Columns that describe the rows, whatever they are called, are told by being the same in both layers. */
export function describingColumns(first: Layout, second: Layout): string[] {
  const shared = [...first.head.keys()].filter((name) => second.head.has(name));
  const places = new Map(second.columns.map((name, at) => [name, second.fields[at]]));
  const alike = first.columns.filter((name, at) => {
    const pairs = shared.map((row) => [
      first.head.get(row)?.[first.fields[at]],
      second.head.get(row)?.[places.get(name) ?? -1],
    ]);
    return (
      pairs.every(([own, other]) => own === other) && pairs.filter(([own]) => Number(own) !== 0).length >= fewestAlike
    );
  });
  // More are a sign of one table saved twice, which is refused later.
  return alike.length <= first.columns.length / 5 ? alike : [];
}

export function withoutColumns(layout: Layout, names: string[]): Layout {
  const isKept = (_: unknown, at: number): boolean => !names.includes(layout.columns[at]);
  return { ...layout, fields: layout.fields.filter(isKept), columns: layout.columns.filter(isKept) };
}
