// Several samples as one: their shared genes, their cells' names, and their columns.
import {
  type Annotations,
  type Column,
  codedColumn,
  labelledColumn,
  numbersOf,
  numericColumn,
  uniqueNames,
} from "../model/annotations.js";
import { joined, picked, range } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { unversioned } from "../model/gene-list.js";
import { nowhere } from "../model/layers.js";
import type { Staged } from "./staged.js";

interface StackedGenes extends Pick<Annotations, "genes" | "geneIds" | "geneSymbols"> {
  /** For each sample, the place of each of its genes. */
  geneOf: Uint32Array[];
  lost: number;
}

/** The genes that all samples have, matched by whichever of ids, symbols and names finds most. */
export function sharedGenes(samples: Staged[]): { keys: string[][]; kept: number[]; geneOf: Uint32Array[] } {
  const attempts = (["geneIds", "geneSymbols", "genes"] as const).map((field) => {
    const keys = samples.map(({ sample }) =>
      uniqueNames((sample[field] ?? sample.genes).map((name) => (field === "genes" ? name : unversioned(name)))),
    );
    const sets = keys.map((names) => new Set(names));
    return { keys, kept: range(keys[0].length).filter((gene) => sets.every((set) => set.has(keys[0][gene]))) };
  });
  const { keys, kept } = attempts.reduce((best, attempt) => (attempt.kept.length > best.kept.length ? attempt : best));
  const place = new Map(kept.map((gene, at) => [keys[0][gene], at]));
  return { keys, kept, geneOf: keys.map((names) => Uint32Array.from(names, (name) => place.get(name) ?? nowhere)) };
}

/** Only genes that every sample has: zeros in the others would be a batch effect of our own making. */
export function stackGenes(samples: Staged[]): StackedGenes {
  const { keys, kept, geneOf } = sharedGenes(samples);
  const lengths = keys.map(({ length }) => length);
  if (kept.length < Math.min(...lengths) / 2) {
    const examples = samples.slice(0, 6).map(({ name, sample }) => `${name} has ${listed(sample.genes.slice(0, 2))}`);
    throw new InputError(
      `The samples share only ${kept.length} genes: ${examples.join("; ")}. Count them against one reference.`,
    );
  }
  const { genes, geneIds, geneSymbols } = samples[0].sample;
  const ifOther = (names?: string[]): string[] | undefined =>
    names?.length === genes.length && names.some((name, gene) => name !== genes[gene])
      ? kept.map((gene) => names[gene])
      : undefined;
  return {
    genes: uniqueNames(kept.map((gene) => genes[gene])),
    geneIds: ifOther(geneIds),
    geneSymbols: ifOther(geneSymbols),
    geneOf,
    lost: new Set(keys.flat()).size - kept.length,
  };
}

/** Barcodes recur across samples, so each gets its sample's name unless it already has one. */
export function stackCellNames(samples: Staged[], kept: Uint32Array[]): string[] {
  const own = samples.map(({ sample }, at) => Array.from(kept[at], (cell) => sample.cells.at(cell) ?? ""));
  const plain = own.flat();
  if (samples.length === 1 || (plain.every((name) => name.includes(":")) && new Set(plain).size === plain.length))
    return plain;
  return own.flatMap((names, at) => (samples[at].inner ? names : names.map((name) => `${samples[at].name}:${name}`)));
}

function stackedColumn(samples: Staged[], kept: Uint32Array[]): Column | undefined {
  const names = samples.map(({ name, inner }) => inner?.names.map((own) => own ?? "") ?? [name]);
  const codes = kept.flatMap((cells, at) => {
    const first = names.slice(0, at).flat().length;
    return Array.from(cells, (cell) => first + (samples[at].inner?.codes[cell] ?? 0));
  });
  const column = codedColumn("sample", uniqueNames(names.flat()), codes);
  return column && { ...column, namesFiles: !samples.every(({ isRenamed }) => isRenamed) };
}

function prefixColumn(samples: Staged[], names: string[]): Column | undefined {
  // Looms that were joined elsewhere keep their samples in their names.
  const column = labelledColumn(
    "sample",
    names.map((name) => /^([^:]+):/.exec(name)?.[1]),
  );
  const hasOwn = samples[0].sample.columns?.some(({ name }) => name === "sample");
  return column && column.levels.length > 1 && !column.codes.includes(-1) && !hasOwn ? column : undefined;
}

function mergedColumn(name: string, samples: Staged[], kept: Uint32Array[]): Column | undefined {
  const parts = samples.map(({ sample }) => sample.columns?.find((column) => column.name === name));
  const excessive = parts.find((part) => part?.tooMany);
  if (excessive) return excessive;
  if (parts.some((part) => part?.numbers)) {
    const numbers = parts.map((part, at) => picked(part ? numbersOf(part) : [], kept[at]));
    return numericColumn(name, joined(Float32Array, numbers));
  }
  const levels = [...new Set(parts.flatMap((part) => part?.levels ?? []))];
  const codes = parts.flatMap((part, at) => {
    const place = part?.levels.map((level) => levels.indexOf(level));
    return Array.from(kept[at], (cell) => place?.[part?.codes[cell] ?? -1] ?? -1);
  });
  const column = codedColumn(name, levels, codes);
  const isNumbered = samples.length > 1 && levels.every((level) => /^\d+$/.test(level));
  return column && (isNumbered || parts.some((part) => part?.perFile) ? { ...column, perFile: true } : column);
}

/** The first of each name keeps it, and groups go before numbers. */
export function stackColumns(samples: Staged[], kept: Uint32Array[], names: string[], fromTables: Column[]): Column[] {
  const own = [...new Set(samples.flatMap(({ sample }) => sample.columns?.map(({ name }) => name) ?? []))];
  const isStacked = samples.length > 1 || samples[0].inner;
  const columns = [
    isStacked ? stackedColumn(samples, kept) : undefined,
    ...fromTables,
    ...own.map((name) => mergedColumn(name, samples, kept)),
    isStacked ? undefined : prefixColumn(samples, names),
  ]
    .filter((column) => column !== undefined)
    .sort((a, b) => Number("numbers" in a) - Number("numbers" in b));
  const unique = uniqueNames(columns.map(({ name }) => name));
  return columns.map((column, at) => ({ ...column, name: unique[at] }));
}
