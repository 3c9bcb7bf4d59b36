// A cell's name is a barcode, with whatever each tool puts before and after it.
import { uniqueNames } from "../../model/annotations.js";

interface CellName {
  barcode: string;
  /** The rest of the name, with a star in place of the barcode. */
  affix: string;
}

const bases = /[ACGTN]{6,}(?:[-_+.][ACGTN]{6,})*/gi;
const fewestBases = 8;

/** The longest run of bases, whole. It may come in parts. */
export function barcodeIn(name: string): CellName | undefined {
  let longest: RegExpExecArray | undefined;
  for (const run of name.matchAll(bases)) if (run[0].length >= (longest?.[0].length ?? fewestBases)) longest = run;
  if (!longest) return undefined;
  return {
    barcode: longest[0].toUpperCase().replace(/[^A-Z]/g, ""),
    affix: `${name.slice(0, longest.index)}*${name.slice(longest.index + longest[0].length)}`,
  };
}

/** Without bases, the name itself stands in, less what velocyto adds and with the signs that R rewrites made alike. */
export function parseCellName(name: string): CellName {
  const found = barcodeIn(name);
  if (found) return found;
  // velocyto ends a name in x, also where the barcode is a number, as BD Rhapsody's are.
  const [, prefix = "", core, suffix = ""] = /^([^:]*:)?(.*?)(\.bam|(?<=:\d+)x)?$/s.exec(
    name.normalize(),
  ) as RegExpExecArray;
  return { barcode: core.toLowerCase().replace(/[-_. ]/g, "."), affix: `${prefix}*${suffix}` };
}

function areBarcodes(names: string[]): boolean {
  const some = names.slice(0, 200);
  return some.filter(barcodeIn).length > 0.8 * some.length;
}

/** Whole numbers that rise, as the rows of a table do even after some were removed. velosplit's own are "cell-1" on. */
export function areRowNumbers(names: string[]): boolean {
  const numbers = names.map((name) => Number(/^(?:cell-)?(\d+)$/.exec(name)?.[1]));
  return numbers.every((number, at) => number > (numbers[at - 1] ?? -1));
}

export interface CellNaming {
  cells: string[];
  otherNames?: string[][];
}

/** Barcodes take the place of row numbers. Any other column of distinct names is kept for joining tables by. */
export function bestCellNames(index: string[], columns: string[][]): CellNaming {
  const all = columns.filter((names) => names.length === index.length);
  const barcodes = areRowNumbers(index)
    ? all.find((names) => areBarcodes(names) && 2 * new Set(names).size > names.length)
    : undefined;
  const otherNames = all.filter((names) => names !== barcodes && new Set(names).size === names.length);
  return { cells: barcodes ? uniqueNames(barcodes) : index, otherNames };
}
