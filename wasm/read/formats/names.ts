// What names say of the things that they name.
import { InputError } from "../../model/errors.js";
import type { Orientation } from "../../model/read-options.js";
import { barcodeIn } from "../metadata/barcodes.js";

const geneLike =
  /^(ENS[A-Z]*G\d|FBgn|WBGene|AT\dG\d|gene|LOC\d|Gm\d|mt-|Rp[ls]\d|(Actb|Gapdh|Malat1)$|(Slc|Znf|Zfp|Tmem|Sox|Hox[a-d]|Col|Cdk|Krt)\d)/i;
export const geneIdColumns = /^(gene.?ids?|accession|ensembl(.?(gene.?)?ids?)?|id)$/i;
export const geneSymbolColumns = /^((gene|feature).?(short.?)?(name|symbol)s?|(hgnc.|mgi.)?symbols?|gene)$/i;
const cellLike = /^(cell|barcode|sample|plate|well|SRR\d|GSM\d)/i;

/** Above 0 for cells and below 0 for genes. */
function leaning(names: string[]): number {
  const some = names.slice(0, 5000);
  const share = (test: (name: string) => unknown): number => some.filter(test).length / some.length;
  return share((name) => barcodeIn(name) || cellLike.test(name)) > 0.8
    ? 1
    : -Math.sign(share((name) => geneLike.test(name)));
}

/** The corner of a table, if it is filled in, names its rows. */
export function orientationByNames(rows: string[], columns: string[], corner: string): Orientation | undefined {
  const byCorner = Number(/^(cell|barcode)/i.test(corner)) - Number(/^(gene|feature|symbol)/i.test(corner));
  const verdict = leaning(rows) - leaning(columns) || (/[/\\]/.test(corner) ? 0 : byCorner);
  if (verdict === 0) return undefined;
  return verdict > 0 ? "cells-by-genes" : "genes-by-cells";
}

export function unknownOrientation(): InputError {
  return new InputError(
    "Nothing shows whether its rows are cells or genes. Say which (--orientation cells-by-genes or genes-by-cells).",
    { orientation: true },
  );
}
