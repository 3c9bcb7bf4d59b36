import { fromBase64, toBase64 } from "./base64.js";
import type { AmbiguousRule, ReadOptions } from "./read-options.js";

/** A way of grouping the cells. A code of -1 is a missing value. */
export interface Column {
  name: string;
  levels: string[];
  codes: number[];
  /** Numbers that each file gave its own clusters, so that one number need not be one group. */
  perFile?: true;
  /** Set while reading, in place of levels, on a column that is named like groups but has too many. */
  tooMany?: true;
  /** Set while reading, in place of levels, on a column of measurements. */
  numbers?: Float32Array;
  /** Set on the column of stacked samples: whether any level is still the name of a file. */
  namesFiles?: boolean;
}

/** A column of numbers, which can only colour a map. They are 32-bit floats in base 64, since most are never read. */
export interface Measurement {
  name: string;
  values: string;
}

/** Each cell's x and y, cell after cell. They are NaN for a cell that has no place. */
export interface Embedding {
  name: string;
  coordinates: number[];
}

export interface Reduction {
  name: string;
  /** One for each cell. */
  rows: number[][];
}

/** The barcodes that reading left out, and the options that it was given. It names no file or barcode. */
export interface ReadingRecord {
  belowCut: number;
  notInTables: number;
  /** The fewest molecules of a kept barcode, in each sample that had a cut. */
  cuts: number[];
  options: Partial<ReadOptions>;
}

/** All that is kept of a file besides its counts. A .velosplit file stores this as JSON. */
export interface Annotations {
  cells: string[];
  genes: string[];
  columns: Column[];
  embeddings: Embedding[];
  simulated: boolean;
  measurements?: Measurement[];
  /** Supplied by the user, to take the place of the principal components. */
  reduction?: Reduction;
  /** Where the file has ids as well as symbols. */
  geneIds?: string[];
  /** Where the genes are named by their ids, and the file or its folder has their symbols. */
  geneSymbols?: string[];
  /** Each cell's name in the metadata, if any is spelled otherwise there. */
  tableNames?: string[];
  /** Where the samples' ambiguous counts went, and whether estimated counts were rounded. */
  ambiguous?: AmbiguousRule[];
  rounded?: boolean;
  /** Absent if every barcode was kept, under the default options. */
  reading?: ReadingRecord;
}

export type CellNames = Pick<Annotations, "cells" | "tableNames">;

/** The entry of uns that marks a file from `velosplit simulate`. */
export const simulationKey = "velosplit_simulation";

export const mostGroups = 200;

const mostTimePoints = 30;

/** Such as "day", "timepoint" or "Embryonic.stage", but not a computed "pseudotime" or "latent_time". */
export function isNamedLikeTime(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return (
    /(^|[^a-z])(day|time(point)?|stage|age|hour|week|[dh]p[fic]|pcw|div|e)s?($|[^a-z])/.test(words) &&
    !/pseudo|latent|true/.test(words)
  );
}

/** Fractions are measurements and not groups, unless they are a few days of collection such as 13.5 and 15.5. */
export function holdsTimePoints(name: string, numbers: Iterable<number | undefined>): boolean {
  return isNamedLikeTime(name) && new Set(numbers).size <= mostTimePoints;
}

// A report shows the groups, so a column of unknown meaning, which might name patients, is never chosen unasked.
export const likelyGroupColumns = [
  /^cell.?types?$/i,
  /^annotations?$/i,
  /^clusters?$/i,
  /cell.?type|annot/i,
  /^ident$/,
  /leiden|louvain|cluster|graph.?based/i,
  /^(cell.?)?(group|state|stage|type|label|lineage|class)s?$/i,
  /^(cell.?cycle.?)?phase$/i,
];

export function numericColumn(name: string, numbers: ArrayLike<number>): Column {
  const codes = new Array(numbers.length).fill(-1);
  return { name: name.normalize(), levels: [], codes, numbers: Float32Array.from(numbers) };
}

/** NaN where a cell has no number. */
export function numbersOf({ levels, codes, numbers }: Column): Float32Array {
  return numbers ?? Float32Array.from(codes, (code) => Number(levels[code]));
}

export function asMeasurement(column: Column): Measurement {
  return { name: column.name, values: toBase64(new Uint8Array(numbersOf(column).buffer)) };
}

export function asColumn({ name, values }: Measurement): Column {
  return numericColumn(name, new Float32Array(fromBase64(values).buffer));
}

function tooManyLevels(name: string, labels: (string | undefined)[]): Column | undefined {
  if (likelyGroupColumns.some((pattern) => pattern.test(name)))
    return { name, levels: [], codes: new Array(labels.length).fill(-1), tooMany: true };
  const numbers = labels.map((label) => Number(label || Number.NaN));
  return labels.every((label, cell) => !label || Number.isFinite(numbers[cell]))
    ? numericColumn(name, numbers)
    : undefined;
}

/** Drops unused and blank levels, and merges those that differ only in Unicode form. */
export function codedColumn(name: string, levels: string[], codes: ArrayLike<number>): Column | undefined {
  const used = [...new Set(Array.from(codes))].filter((code) => levels[code]).sort((a, b) => a - b);
  const merged = [...new Set(used.map((code) => levels[code].normalize()))];
  if (merged.length > mostGroups)
    return tooManyLevels(
      name,
      Array.from(codes, (code) => levels[code]),
    );
  const position = new Map(used.map((code) => [code, merged.indexOf(levels[code].normalize())]));
  return { name: name.normalize(), levels: merged, codes: Array.from(codes, (code) => position.get(code) ?? -1) };
}

export function labelledColumn(name: string, labels: (string | undefined)[]): Column | undefined {
  const levels = [...new Set(labels)].filter((label): label is string => Boolean(label));
  if (levels.length > 2 * mostGroups) return tooManyLevels(name, labels);
  levels.sort(new Intl.Collator("en", { numeric: true }).compare);
  const position = new Map<string | undefined, number>(levels.map((level, at) => [level, at]));
  return codedColumn(
    name,
    levels,
    labels.map((label) => position.get(label) ?? -1),
  );
}

/** Whether a cell has a place on a map. */
export function isPlaced({ coordinates }: Embedding, cell: number): boolean {
  return Number.isFinite(coordinates[2 * cell] + coordinates[2 * cell + 1]);
}

/** JSON has no NaN. */
export function parseAnnotations(json: string): Annotations {
  const annotations: Annotations = JSON.parse(json);
  for (const map of annotations.embeddings) map.coordinates = map.coordinates.map((value) => value ?? Number.NaN);
  return annotations;
}

export function keptEmbedding({ name, coordinates }: Embedding, cells: Uint32Array): Embedding {
  return { name, coordinates: [...cells].flatMap((cell) => coordinates.slice(2 * cell, 2 * cell + 2)) };
}

export function restricted(
  { cells, genes, columns, embeddings, simulated }: Annotations,
  keptCells: Uint32Array,
  keptGenes: Uint32Array,
): Annotations {
  const ofCells = <Value>(values: Value[]): Value[] => Array.from(keptCells, (cell) => values[cell]);
  return {
    cells: ofCells(cells),
    genes: Array.from(keptGenes, (gene) => genes[gene]),
    columns: columns.map((column) => ({ ...column, codes: ofCells(column.codes) })),
    embeddings: embeddings.map((embedding) => keptEmbedding(embedding, keptCells)),
    simulated,
  };
}

/** Repeats become name-1, name-2 and so on, as in scanpy. */
export function uniqueNames(names: string[]): string[] {
  const taken = new Set(names);
  const repeats = new Map<string, number>();
  return names.map((name) => {
    let number = repeats.get(name) ?? 0;
    while (number > 0 && taken.has(`${name}-${number}`)) number++;
    repeats.set(name, number + 1);
    const unique = number === 0 ? name : `${name}-${number}`;
    taken.add(unique);
    return unique;
  });
}

/** The column of stacked samples. Without a mark, as in an earlier release's files, it is known by the cells' prefixes. */
export function sampleColumnOf({
  cells,
  columns,
}: {
  cells: Pick<string[], "at">;
  columns?: Column[];
}): Column | undefined {
  const prefixesCells = ({ name, levels, codes }: Column): boolean =>
    name === "sample" && codes.every((code, cell) => cells.at(cell)?.startsWith(`${levels[code]}:`));
  return columns?.find((column) => column.namesFiles !== undefined || prefixesCells(column));
}

/** What a report without counts calls a sample, whose own name is that of a file. */
export function numberedSample(sample: number): string {
  return `Sample ${sample + 1}`;
}
