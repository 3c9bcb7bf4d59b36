// A cell's name is a barcode, with whatever each tool puts before and after it.

export interface CellName {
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
  const [, prefix = "", core, suffix = ""] = /^([^:]*:)?(.*?)(\.bam)?$/s.exec(name) as RegExpExecArray;
  return { barcode: core.toLowerCase().replace(/[-_. ]/g, "."), affix: `${prefix}*${suffix}` };
}
