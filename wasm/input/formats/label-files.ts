// The lists of barcodes and genes that lie beside a MatrixMarket file.
import { range } from "../../arrays.js";
import { type Access, about, type Entry, folderOf, plainName, unpacked } from "../entries.js";
import type { Labels } from "../sample.js";
import { readLines } from "./text.js";

const endings = {
  barcodePrefixes: /barcodes\.prefix$/i,
  geneSymbols: /genes\.names$/i,
  barcodes: /(barcodes?|cells|cell[_.]?names|_rows)$/i,
  genes: /(genes|features?|gene[_.]?names|_cols)$/i,
};

export type LabelFiles = Partial<Record<keyof typeof endings, Entry>>;

function labelKind(entry: Pick<Entry, "path">): { kind: keyof LabelFiles; prefix: string } | undefined {
  const stem = /^(.*)\.(tsv|txt|csv)$/i.exec(plainName(entry))?.[1] ?? "";
  const kind = (Object.keys(endings) as (keyof LabelFiles)[]).find((name) => endings[name].test(stem));
  return kind && { kind, prefix: stem.replace(endings[kind], "").replace(/[._-]+$/, "") };
}

export function isLabelFile(entry: Pick<Entry, "path">): boolean {
  return labelKind(entry) !== undefined;
}

/** Of those in its folder: the one whose name shares most of the matrix's, or else the only one of its kind. */
export function labelFilesOf(matrix: Entry, entries: Entry[]): LabelFiles {
  const beside = entries.flatMap((entry) => {
    const found = folderOf(entry) === folderOf(matrix) && !entry.use ? labelKind(entry) : undefined;
    return found ? [{ entry, ...found }] : [];
  });
  const name = plainName(matrix);
  const fits = (prefix: string): boolean =>
    prefix === "" || (name.startsWith(prefix) && /[._-]/.test(name[prefix.length]));
  // A table of cells beside the barcodes is metadata.
  const rank = ({ entry, prefix }: (typeof beside)[0]): number =>
    prefix.length - Number(/cells\.\w+$/i.test(plainName(entry))) * 1000;
  const choose = (kind: string): Entry | undefined => {
    const ofKind = beside.filter((found) => found.kind === kind).sort((a, b) => rank(b) - rank(a));
    return (ofKind.find(({ prefix }) => fits(prefix)) ?? (ofKind.length === 1 ? ofKind[0] : undefined))?.entry;
  };
  return Object.fromEntries(Object.keys(endings).map((kind) => [kind, choose(kind)]));
}

const header = /^"?(x|barcodes?|cells?|genes?|features?|(cell|gene|feature)?[_. ]?(id|name|symbol)s?)?"?([\t,]|$)/i;

async function linesOf(access: Access, entry: Entry | undefined): Promise<Labels | undefined> {
  const lines = entry && (await about(access.core, entry, async () => readLines(await unpacked(access, entry))));
  if (!lines || !header.test(lines.at(0) ?? "")) return lines;
  return { length: Math.max(0, lines.length - 1), at: (index) => lines.at(index + 1) };
}

/** R and pandas put a row number first. */
function fieldsOf(line = ""): string[] {
  const fields = line.split(line.includes("\t") ? "\t" : ",").map((field) => field.trim().replace(/^"(.*)"$/, "$1"));
  return fields.length > 1 && /^\d+$/.test(fields[0]) && !line.includes("\t") ? fields.slice(1) : fields;
}

export async function readCellLabels(access: Access, files: LabelFiles): Promise<Labels | undefined> {
  const [barcodes, prefixes] = [await linesOf(access, files.barcodes), await linesOf(access, files.barcodePrefixes)];
  return (
    barcodes && { length: barcodes.length, at: (cell) => (prefixes?.at(cell) ?? "") + fieldsOf(barcodes.at(cell))[0] }
  );
}

/** Symbols, where there are any, with the ids beside them. */
export async function readGeneLabels(
  access: Access,
  files: LabelFiles,
): Promise<{ genes: string[]; geneIds?: string[] } | undefined> {
  const [lines, symbols] = [await linesOf(access, files.genes), await linesOf(access, files.geneSymbols)];
  if (!lines) return undefined;
  const rows = range(lines.length).map((gene) => fieldsOf(lines.at(gene)));
  const ids = rows.map(([id]) => id);
  const genes = rows.map(([id, symbol], gene) => (symbols?.length === rows.length ? symbols.at(gene) : symbol) || id);
  return { genes, geneIds: ids };
}
