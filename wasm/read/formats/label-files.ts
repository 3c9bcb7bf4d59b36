// The lists of barcodes and genes that lie beside a MatrixMarket file.
import { range } from "../../model/arrays.js";
import { unpacked } from "../compression.js";
import { type Access, about, type Entry, folderOf, plainName } from "../entries.js";
import type { Labels } from "../sample.js";
import { readLines } from "./text.js";

const endings = {
  barcodePrefixes: /barcodes\.prefix$/i,
  geneSymbols: /genes\.names$/i,
  barcodes: /(barcodes?|cells|cell[_.]?names|_rows)$/i,
  genes: /(genes|features?|gene[_.]?names|_cols)$/i,
};

export type LabelFiles = Partial<Record<keyof typeof endings, Entry>>;

type Named = Pick<Entry, "path">;

/** A sample's name may end the names of all its files, as in spliced_WT.mtx and barcodes_WT.tsv. */
function labelKind(entry: Named, matrix?: Named): { kind: keyof LabelFiles; prefix: string; tail: string } | undefined {
  const whole = /^(.*)\.(tsv|txt|csv)$/i.exec(plainName(entry))?.[1] ?? "";
  const ending = (matrix && /(?:spliced|ambiguous)(.+)\.\w+$/i.exec(plainName(matrix))?.[1]) ?? "";
  const tail = whole.endsWith(ending) ? ending : "";
  const stem = whole.slice(0, whole.length - tail.length);
  const kind = (Object.keys(endings) as (keyof LabelFiles)[]).find((name) => endings[name].test(stem));
  return kind && { kind, prefix: stem.replace(endings[kind], "").replace(/[._-]+$/, ""), tail };
}

export function isLabelFile(entry: Named, matrix?: Named): boolean {
  return labelKind(entry, matrix) !== undefined;
}

/** Of those in its folder: the one whose name shares most of the matrix's, or else the only one of its kind. */
export function labelFilesOf(matrix: Entry, entries: Entry[]): LabelFiles {
  const beside = entries.flatMap((entry) => {
    const found = folderOf(entry) === folderOf(matrix) && !entry.use ? labelKind(entry, matrix) : undefined;
    return found ? [{ entry, ...found }] : [];
  });
  const name = plainName(matrix);
  const fits = (prefix: string): boolean =>
    prefix === "" || (name.startsWith(prefix) && /[._-]/.test(name[prefix.length]));
  // A table of cells beside the barcodes is metadata.
  const rank = ({ entry, prefix, tail }: (typeof beside)[0]): number =>
    prefix.length + tail.length - Number(/cells\.\w+$/i.test(plainName(entry))) * 1000;
  const choose = (kind: string): Entry | undefined => {
    const ofKind = beside.filter((found) => found.kind === kind).sort((a, b) => rank(b) - rank(a));
    return (ofKind.find(({ prefix }) => fits(prefix)) ?? (ofKind.length === 1 ? ofKind[0] : undefined))?.entry;
  };
  return Object.fromEntries(Object.keys(endings).map((kind) => [kind, choose(kind)]));
}

const header = /^"?(x|barcodes?|cells?|genes?|features?|(cell|gene|feature)?[_. ]?(id|name|symbol)s?)?"?([\t,]|$)/i;

function fieldsOf(line = ""): string[] {
  return line
    .split(line.includes("\t") ? "\t" : /,|(?<=") (?=")/)
    .map((field) => field.trim().replace(/^"(.*)"$/, "$1"));
}

interface LabelRows {
  length: number;
  at(row: number): string[];
}

/** Without a header, and without the row numbers that R and pandas put first. */
async function rowsOf(access: Access, entry: Entry | undefined): Promise<LabelRows | undefined> {
  const lines = entry && (await about(access.core, entry, async () => readLines(await unpacked(access, entry))));
  if (!lines) return undefined;
  const [first, second] = [0, 1].map((line) => fieldsOf(lines.at(line)));
  // pandas calls a nameless column 0. A header over row numbers may lack their field.
  const hasHeader =
    header.test(lines.at(0) ?? "") || (String(first) === "0" && String(second) !== "1") || first.length < second.length;
  const length = Math.max(0, lines.length - Number(hasHeader));
  const whole = (row: number): string[] => fieldsOf(lines.at(row + Number(hasHeader)));
  const start = Number(whole(0)[0]);
  const isNumbered = whole(0).length > 1 && start <= 1 && Number(whole(length - 1)[0]) === start + length - 1;
  return { length, at: (row) => whole(row).slice(Number(isNumbered)) };
}

export async function readCellLabels(access: Access, files: LabelFiles): Promise<Labels | undefined> {
  const [barcodes, prefixes] = [await rowsOf(access, files.barcodes), await rowsOf(access, files.barcodePrefixes)];
  return barcodes && { length: barcodes.length, at: (cell) => (prefixes?.at(cell)[0] ?? "") + barcodes.at(cell)[0] };
}

/** Symbols, where there are any, with the ids beside them. */
export async function readGeneLabels(
  access: Access,
  files: LabelFiles,
): Promise<{ genes: string[]; geneIds?: string[] } | undefined> {
  const [lines, listedSymbols] = [await rowsOf(access, files.genes), await rowsOf(access, files.geneSymbols)];
  if (!lines) return undefined;
  const rows = range(lines.length).map((gene) => lines.at(gene));
  const geneIds = rows.map(([id]) => id);
  const symbols = rows.map(([, second], gene) =>
    listedSymbols?.length === rows.length ? listedSymbols.at(gene)[0] : second,
  );
  // A second column may just as well hold a flag, a type or a number.
  const given = symbols.filter(Boolean);
  const areNames =
    new Set(given.filter((text) => Number.isNaN(Number(text)) && !/^(true|false)$/i.test(text))).size >
    given.length / 2;
  return { genes: geneIds.map((id, gene) => (areNames && symbols[gene]) || id), geneIds };
}
