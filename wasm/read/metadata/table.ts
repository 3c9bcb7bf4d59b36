// A table with one row for each cell: its groups and its map.

import { type Column, holdsTimePoints, labelledColumn, numericColumn, uniqueNames } from "../../model/annotations.js";
import { range } from "../../model/arrays.js";
import { InputError, listed } from "../../model/errors.js";
import { unpacked } from "../compression.js";
import { type Access, type Entry, plainName } from "../entries.js";
import { numberOf, type Row, readRows } from "../formats/text.js";
import type { Reductions } from "../sample.js";
import { areRowNumbers, barcodeIn } from "./barcodes.js";

export interface CellTable extends Reductions {
  entry: Entry;
  names: string[];
  /** Missing values are undefined. */
  columns: { name: string; values: (string | undefined)[] }[];
  embeddings: { name: string; axes: number[][] }[];
}

const mostFields = 1e8;
const missingWords = /^(|NA|NaN|<NA>|#N\/A|null)$/i;

async function allRows(access: Access, entry: Entry): Promise<Row[]> {
  const all: Row[][] = [];
  let fields = 0;
  for await (const { rows } of readRows(await unpacked(access, entry))) {
    all.push(rows);
    for (const row of rows) fields += row.fields.length;
    if (fields > mostFields)
      throw new InputError(`It has more than ${mostFields} fields. Keep the barcodes, the groups and the map.`);
  }
  return all.flat();
}

/** The column that names most cells, or failing that looks most like it. */
function keyColumn(rows: Row[], isKnown: (name: string) => boolean): number {
  const some = rows.filter((_, at) => at % Math.ceil(rows.length / 5000) === 0);
  const width = some.reduce((most, { fields }) => Math.max(most, fields.length), 0);
  const scores = range(width).map((at) => {
    const names = [...new Set(some.map(({ fields }) => fields[at] ?? ""))];
    const barcodes = names.filter(barcodeIn).length / (2 * some.length);
    // Two files' row numbers need not mean the same cells, so any column of barcodes beats them.
    return (
      (areRowNumbers(rows.slice(-20).map(({ fields }) => fields[at] ?? ""))
        ? Math.min(0.1, names.filter(isKnown).length)
        : names.filter(isKnown).length) + barcodes
    );
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 ? scores.indexOf(best) : -1;
}

/** The last wide row above the cells, leaving out a row of units and cells that the counts lack. */
function headerAbove(rows: Row[], first: number, key: number): Row | undefined {
  const shape = (text = ""): string => text.replace(/\d+/g, "0").replace(/[a-z]+/gi, "a");
  const { fields: cell } = rows[first];
  const body = rows.slice(first, first + 200);
  const isLikeCell = ({ fields }: Row): boolean =>
    (!barcodeIn(cell[key]) && /\d/.test(cell[key]) && shape(fields[key]) === shape(cell[key])) ||
    fields.some(
      (field, at) => at !== key && field && (numberOf(field) % 1 || body.some((row) => row.fields[at] === field)),
    );
  const isUnits = ({ fields }: Row): boolean => fields.every((field) => /^(|-+|[([].*[)\]]|.{1,2})$/.test(field));
  const wide = rows.slice(0, first).filter(({ fields }) => fields.length >= cell.length - 1);
  return wide.findLast((row) => !isLikeCell(row) && !isUnits(row)) ?? wide[0];
}

function embeddingName(base: string, entry: Entry): string {
  const stem = base.replace(/^X_|[\s_.-]+$/gi, "").toLowerCase();
  if (!/^(|v|x|dim|axis|coord|column|component)$/.test(stem))
    return `X_${stem.replace(/^pc$/, "pca").replace(/^t-sne$/, "tsne")}`;
  // The name is shown in reports, which hold no file names.
  return `X_${/umap|tsne|phate|pca/.exec(plainName(entry).toLowerCase())?.[0] ?? "embedding"}`;
}

/** Pairs of columns such as UMAP_1 and UMAP_2, or x and y. A table of nothing but coordinates needs no such names. */
function embeddingsAmong(columns: CellTable["columns"], entry: Entry): CellTable["embeddings"] {
  const positions = ["pxl_col_in_fullres|imagecol", "pxl_row_in_fullres|imagerow"].flatMap((names) =>
    columns.filter(({ name }) => new RegExp(`^(${names})$`, "i").test(name)),
  );
  // Space Ranger's older list of positions has no header: a flag, the array's row and column, and the pixel's.
  if (/tissue_positions/i.test(entry.path) && positions.length === 0 && columns.length === 5)
    positions.push(columns[4], columns[3]);
  if (positions.length === 2)
    return [{ name: "X_positions", axes: positions.map(({ values }) => values.map((value) => numberOf(value ?? ""))) }];
  const numeric = columns.flatMap(({ name, values }) => {
    const numbers = values.map((value) => numberOf(value ?? ""));
    const isNumeric = numbers.filter(Number.isFinite).length > values.filter(Boolean).length / 2;
    const isFlag = numbers.length > 10 && new Set(numbers).size <= 2;
    const isReal = (entry.use === "embedding" && !isFlag) || numbers.some((number) => number % 1);
    return isNumeric && isReal ? [{ name, numbers }] : [];
  });
  const pairs = numeric.flatMap(({ name, numbers }) => {
    const [, base, axis] = /^(.*?)((?<!\d)1|(?<![a-z])x|(?<=umap|sne)x)$/i.exec(name) ?? [];
    const second = numeric.find(
      (other) => other.name.toLowerCase() === `${base}${axis === "1" ? "2" : "y"}`.toLowerCase(),
    );
    // pandas counts its columns from 0.
    const zeroth = numeric.find((other) => axis === "1" && other.name === `${base}0`);
    const axes = zeroth ? [zeroth.numbers, numbers] : second && [numbers, second.numbers];
    return axis && axes ? [{ name: embeddingName(base, entry), axes }] : [];
  });
  if (pairs.length > 0 || entry.use !== "embedding") return pairs;
  if (numeric.length < 2)
    throw new InputError(
      `An embedding needs two columns of numbers, and its columns are ${listed(columns.map(({ name }) => name))}.`,
    );
  return [{ name: embeddingName("", entry), axes: numeric.slice(0, 2).map(({ numbers }) => numbers) }];
}

/** `isKnown` says whether a text names one of the cells, which tells the key from the other columns and the body from titles. */
export async function readCellTable(
  access: Access,
  entry: Entry,
  isKnown: (name: string) => boolean,
): Promise<CellTable | undefined> {
  const rows = await allRows(access, entry);
  const key = keyColumn(rows, isKnown);
  if (key < 0) return undefined;
  const header = headerAbove(
    rows,
    rows.findIndex(({ fields }) => isKnown(fields[key] ?? "") || barcodeIn(fields[key] ?? "")),
    key,
  );
  const body = rows.filter(
    ({ line, fields }) => line > (header?.line ?? 0) && fields[key] && String(fields) !== String(header?.fields),
  );
  const width = body.reduce((most, { fields }) => Math.max(most, fields.length), 0);
  const named = header?.fields ?? [];
  // R leaves out the corner field. Then most rows, and not just a broken one, are longer than the header.
  const lacksCorner =
    key === 0 &&
    named[0] !== "" &&
    width === named.length + 1 &&
    body.filter(({ fields }) => fields.length === width).length > body.length / 10;
  const titles = lacksCorner ? ["", ...named] : named;
  const long = header && body.find(({ fields }) => fields.length > titles.length);
  if (long)
    throw new InputError(
      `Line ${long.line} has ${long.fields.length} fields, but the header has ${titles.length}. A value with a separator in it needs quotes.`,
    );
  const columns = uniqueNames(range(width).map((at) => titles[at] || `column ${at + 1}`))
    .map((name, at) => ({
      name,
      values: body.map(({ fields }) => (missingWords.test(fields[at] ?? "") ? undefined : fields[at])),
    }))
    .filter(({ values }, at) => at !== key && values.some(Boolean));
  return { entry, names: body.map(({ fields }) => fields[key]), columns, embeddings: embeddingsAmong(columns, entry) };
}

export function groupColumn(name: string, values: (string | undefined)[]): Column[] {
  const numbers = values.map((value) => (value === undefined ? undefined : numberOf(value)));
  const isNumeric = !numbers.some(Number.isNaN);
  const fractions = numbers.filter((number) => number !== undefined && number % 1).length;
  if (fractions > (isNumeric ? 0 : values.length / 2) && !holdsTimePoints(name, numbers))
    return [
      numericColumn(
        name,
        numbers.map((number) => number ?? Number.NaN),
      ),
    ];
  // pandas writes whole numbers as 1.0 once one is missing.
  const column = labelledColumn(name, isNumeric ? values.map((value) => value?.replace(/[.,]0+$/, "")) : values);
  return column?.levels.length || column?.tooMany || column?.numbers ? [column] : [];
}
