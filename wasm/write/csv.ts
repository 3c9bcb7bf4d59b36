import Papa from "papaparse";
import { range } from "../model/arrays.js";

export type Columns = Record<string, ArrayLike<string | number | undefined>>;

/** Float32 holds about seven digits. */
export function rounded(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(7));
}

/** Missing values are empty, and text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csv(columns: Columns): string {
  const values = Object.values(columns);
  const field = (value: string | number | undefined): string | number | undefined => {
    if (typeof value !== "number") return value;
    return Number.isNaN(value) ? undefined : rounded(value);
  };
  const data = range(values[0].length).map((row) => values.map((column) => field(column[row])));
  return `${Papa.unparse({ fields: Object.keys(columns), data }, { escapeFormulae: /^[=+\-@\t\r]/, newline: "\n" })}\n`;
}

/** Turns rows of one shape into a table. */
export function columnsOf(rows: Record<string, string | number | undefined>[]): Columns {
  return Object.fromEntries(Object.keys(rows[0] ?? { empty: 0 }).map((name) => [name, rows.map((row) => row[name])]));
}
