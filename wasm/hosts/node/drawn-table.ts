import { createReadStream } from "node:fs";
import { InputError } from "../../model/errors.js";
import { type Row, readRows } from "../../read/formats/text.js";
import { onDisk } from "./files.js";

async function rowsIn(path: string): Promise<Row[]> {
  const batches: Row[][] = [];
  for await (const { rows } of readRows({ pieces: () => createReadStream(path) })) batches.push(rows);
  return batches.flat();
}

/** A table of cells and their groups, as entries of the option `drawn`. */
export async function readDrawnTable(path: string): Promise<string[]> {
  const rows = await onDisk("read", path, rowsIn(path));
  const columnsIn = ({ fields }: Row): number[] =>
    [/^(cell|barcode)$/i, /^(drawn[_ ])?group$/i].map((title) => fields.findIndex((field) => title.test(field)));
  const header = rows.findIndex((row) => !columnsIn(row).includes(-1));
  if (header < 0 || header === rows.length - 1)
    throw new InputError(`${path} (--drawn) needs the columns cell and drawn_group, and a row for each cell.`);
  const columns = columnsIn(rows[header]);
  const groups = new Map<string, string>();
  for (const { line, fields } of rows.slice(header + 1)) {
    // The apostrophe keeps a spreadsheet from running a name as a formula.
    const [cell, group] = columns.map((at) => fields[at]?.replace(/^'(?=[=+\-@])/, ""));
    if (!cell || !group) throw new InputError(`Line ${line} of ${path} (--drawn) lacks its cell or its group.`);
    groups.set(group, `${groups.get(group) ?? `${group}=`}\n${cell}`);
  }
  return [...groups.values()];
}
