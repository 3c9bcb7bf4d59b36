// What every format's reader gives: one sample, with its values staged.

import type { Column, Embedding, ReadingRecord, Reduction } from "../model/annotations.js";
import { InputError, listed } from "../model/errors.js";
import type { Role } from "../model/layers.js";
import type { AmbiguousRule, Orientation, ReadOptions } from "../model/read-options.js";
import type { Staging } from "../runtime/core.js";
import type { Access, Entry } from "./entries.js";

export interface Context extends Access {
  options: ReadOptions;
  staging: Staging;
}

/** Unfiltered output has millions of names, of which few are ever wanted as strings. */
export interface Labels {
  length: number;
  at(index: number): string | undefined;
}

export type ChosenLayers = Record<"spliced" | "unspliced", string> & { ambiguous?: string };

/** The reductions that a file offers, and the one that was asked for if it is among them. */
export interface Reductions {
  reductions?: string[];
  reduction?: Reduction;
}

export interface SampleCounts extends Reductions {
  format: string;
  layers: ChosenLayers;
  available: string[];
  orientation?: Orientation;
  /** Where its quantifier puts ambiguous counts. */
  convention: AmbiguousRule;
  cells: Labels;
  genes: string[];
  geneIds?: string[];
  geneSymbols?: string[];
  /** Other columns that tell the cells apart, which a table may name them by. */
  otherNames?: string[][];
  columns?: Column[];
  embeddings?: Embedding[];
  simulated?: boolean;
  /** What an earlier reading did to the counts of a .velosplit file. */
  ambiguous?: AmbiguousRule[];
  rounded?: boolean;
  reading?: ReadingRecord;
  notes?: string[];
}

/** Files that make up one sample. */
export interface Candidate {
  /** The path that it is named after. */
  path: string;
  entries: Entry[];
  isPacked?: boolean;
  /** An object from R, which serves as a table of cells if other files have its counts. */
  isFromR?: boolean;
  /** A folder that is one object, whose files are not worth naming. */
  isStore?: boolean;
  /** Two tables whose names say nothing. */
  mayBeMetadata?: boolean;
  read(context: Context): Promise<SampleCounts>;
}

const usualNames: Record<Role, string[]> = {
  spliced: ["spliced", "mature", "exonic", "exon", "exons", "processed", "s"],
  unspliced: ["unspliced", "nascent", "intronic", "intron", "introns", "unprocessed", "u"],
  ambiguous: ["ambiguous", "a"],
};
export const layerWords = Object.values(usualNames).flat();

export function roleOf(name: string): Role | undefined {
  return (Object.keys(usualNames) as Role[]).find((role) => usualNames[role].includes(name.toLowerCase()));
}

export const velocityAdvice =
  "RNA velocity needs both spliced and unspliced counts, as velocyto, STARsolo (Velocyto), kb-python (nac) and " +
  "alevin-fry (USA mode) give; an expression matrix alone cannot be divided into the two.";

export function chooseLayers(available: string[], options: ReadOptions): ChosenLayers {
  const find = (role: Role, wanted?: string): string | undefined => {
    if (wanted !== undefined && available.includes(wanted)) return wanted;
    const raw = (name: string): string[] => [`${name}_raw`, `raw_${name}`, `${name}_counts`, `counts_${name}`, name];
    const names = wanted === undefined ? usualNames[role].flatMap(raw) : [wanted.toLowerCase()];
    const matches = names
      .map((name) => available.filter((own) => own.toLowerCase() === name))
      .find(({ length }) => length > 0);
    if (matches && matches.length > 1)
      throw new InputError(`${listed(matches)} could each be the ${role} layer. Choose one (--${role}).`, {
        layers: available,
      });
    return matches?.[0];
  };
  const required = (role: "spliced" | "unspliced"): string => {
    const wanted = options[role];
    const name = find(role, wanted);
    if (name !== undefined) return name;
    const choice = available.length > 1 ? ` If one of them holds those counts, choose it (--${role}).` : "";
    throw new InputError(
      wanted === undefined
        ? `There is no ${role} layer; found ${listed(available)}. ${velocityAdvice}${choice}`
        : `There is no layer ${listed([wanted])} (--${role}); found ${listed(available)}.`,
      available.length > 1 ? { layers: available } : undefined,
    );
  };
  const unspliced = required("unspliced");
  const spliced = required("spliced");
  const ambiguous = find("ambiguous");
  return { spliced, unspliced, ambiguous: ambiguous === spliced || ambiguous === unspliced ? undefined : ambiguous };
}

/** Only kb-python's nac workflow uses these names, and for cells it counts ambiguous molecules as mature. */
export function conventionOf({ spliced }: ChosenLayers): AmbiguousRule {
  return /(^|_)(mature|processed)(_|$)/i.test(spliced) ? "spliced" : "leave-out";
}

export function chosenEntries(layers: ChosenLayers): [role: number, name: string][] {
  return [layers.spliced, layers.unspliced, layers.ambiguous].flatMap((name, role): [number, string][] =>
    name === undefined ? [] : [[role, name]],
  );
}

export function requireShape({ core }: Access, cells: number, genes: number, entries = 0): void {
  if (!(cells > 0 && genes > 0))
    throw new InputError(`The counts have ${cells} cells and ${genes} genes, so there is nothing to read.`);
  if (cells > core.mostBarcodes || genes > core.mostGenes) {
    throw new InputError(
      `The counts have ${cells} barcodes and ${genes} genes; the limits are ${core.mostBarcodes} and ${core.mostGenes}.`,
    );
  }
  if (entries > core.mostEntries)
    throw new InputError(
      `A layer has ${entries} non-zero values; the limit is ${core.mostEntries}. Subsample the cells.`,
    );
}

export function requireNames({ cells, genes }: Pick<SampleCounts, "cells" | "genes">, shape: number[]): void {
  if (cells.length === shape[0] && genes.length === shape[1]) return;
  throw new InputError(
    `There are names for ${cells.length} cells and ${genes.length} genes, but counts for ${shape[0]} and ${shape[1]}.`,
  );
}

export function numberedNames(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, at) => `${prefix}-${at + 1}`);
}
