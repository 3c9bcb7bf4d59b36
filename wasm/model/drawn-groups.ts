// Groups that the user drew on a map. Each is one entry of the option `drawn`.
import { positionsWhere } from "./arrays.js";
import { fromBase64, toBase64 } from "./base64.js";
import { InputError, listed } from "./errors.js";
import { type Groups, named, ungroupedName } from "./groups.js";

export interface DrawnGroup {
  name: string;
  /** Positions in the file, ascending. */
  cells: Uint32Array;
}

interface Counted {
  cells: number;
  checksum: string;
}

const packedEntry = /^(.*)=#([\da-f]{8}):([\w-]*)$/s;

/** One bit for each cell of the file, so that it fits in a link and names no barcode. */
export function drawnEntry({ name, cells }: DrawnGroup, input: Counted): string {
  const bits = new Uint8Array(Math.ceil(input.cells / 8));
  for (const cell of cells) bits[cell >> 3] |= 1 << (cell & 7);
  const text = toBase64(bits).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${name}=#${input.checksum.slice(0, 8)}:${text}`;
}

/** A name may hold "=" if the cells are on lines of their own. */
const nameEnd = (entry: string): number => entry.search(entry.includes("=\n") ? /=\n/ : /=|$/);

export function drawnName(entry: string): string {
  return (packedEntry.exec(entry)?.[1] ?? entry.slice(0, nameEnd(entry))).trim().normalize();
}

function unpackedCells(name: string, [, , checksum, text]: string[], input: Counted): Uint32Array {
  if (!input.checksum.startsWith(checksum))
    throw new InputError(
      `The group ${listed([name])} was drawn on other counts, or on these as they were read otherwise.`,
    );
  if (text.length !== Math.ceil((4 * Math.ceil(input.cells / 8)) / 3))
    throw new InputError(`The drawn group ${listed([name])} is cut short. Copy its whole link again.`);
  const bits = fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
  return positionsWhere(new Uint8Array(input.cells), (_, cell) => Boolean(bits[cell >> 3] & (1 << (cell & 7))));
}

function namedCells(name: string, list: string, names: string[]): Uint32Array {
  const rows = new Map(names.map((_, cell) => [`#${cell + 1}`, cell]));
  for (const [cell, own] of names.entries()) rows.set(own, rows.has(own) ? -1 : cell);
  const wanted = list.split(list.startsWith("\n") ? "\n" : ",").flatMap((cell) => cell.trim() || []);
  const unknown = wanted.filter((cell) => (rows.get(cell) ?? -1) < 0);
  if (unknown.length > 0)
    throw new InputError(
      `The drawn group ${listed([name])} (--drawn) lists ${listed(unknown, 3)}, which no one cell of the file is named. Its cells are named like ${listed(names.slice(0, 2))}.`,
    );
  return Uint32Array.from(new Set(wanted), (cell) => rows.get(cell) as number).sort();
}

/** An entry is as `drawnEntry` packs it, or NAME= and the cells' names, with commas or each on a new line. */
export function drawnGroups(entries: string[] = [], input: Counted, names: string[] = []): DrawnGroup[] {
  return entries.map((entry) => {
    const [name, packed] = [drawnName(entry), packedEntry.exec(entry)];
    const cells = packed
      ? unpackedCells(name, packed, input)
      : namedCells(name, entry.slice(nameEnd(entry) + 1), names);
    if (name === "" || cells.length === 0) throw new InputError("A drawn group (--drawn) needs a name and some cells.");
    return { name, cells };
  });
}

export const otherCellsName = "Other cells";

/** Each drawn group takes its cells from the groups that they were in, except for the one that is `passedOver`. */
export function withDrawn(groups: Groups, drawn: DrawnGroup[], passedOver?: number): Groups {
  if (drawn.length === 0) return groups;
  const { column, ungrouped } = groups;
  const names = column === undefined ? [otherCellsName] : groups.names.slice(0, ungrouped);
  const first = names.length;
  const codes = groups.codes.map((code) => (code === ungrouped ? first + drawn.length : code));
  for (const { name, cells } of drawn) {
    if (named(name, [...names, ungroupedName]) >= 0)
      throw new InputError(`There already is a group named ${listed([name])}. Give the drawn one another name.`);
    if (names.length !== passedOver) for (const cell of cells) codes[cell] = names.length;
    names.push(name);
  }
  const own = { column, codes, drawn: drawn.map((_, at) => first + at) };
  return ungrouped === undefined
    ? { ...own, names }
    : { ...own, names: [...names, ungroupedName], ungrouped: names.length };
}
