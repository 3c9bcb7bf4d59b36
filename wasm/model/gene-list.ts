import type { Annotations } from "./annotations.js";
import { InputError, listed } from "./errors.js";

/** The entries of a pasted or saved list: one to a line, or separated by commas, semicolons or tabs. `genesAmong` sees to spaces. */
export function parseGeneList(text: string): string[] {
  return text
    .split(/[\r\n,;\t]/)
    .map((entry) =>
      entry
        .trim()
        .replace(/^["']+|["']+$/g, "")
        .trim(),
    )
    .filter((entry) => entry !== "");
}

export interface MatchedGenes {
  /** Positions in the file, ascending. */
  genes: Uint32Array;
  unmatched: string[];
}

export type GeneNames = Pick<Annotations, "genes" | "geneIds" | "geneSymbols">;

export const unversioned = (name: string): string => name.toLowerCase().replace(/^(ens[a-z]*\d+)\.\d+$/, "$1");

/** The genes that a symbol or id could be. Letter case is ignored unless the file has genes that differ only in it. */
export function geneFinder({ genes, geneIds = [], geneSymbols = [] }: GeneNames): (entry: string) => number[] {
  const indices = [genes, geneIds, geneSymbols].map((names) => {
    const found = new Map<string, number[]>();
    for (const [gene, name] of names.entries())
      found.set(unversioned(name), [...(found.get(unversioned(name)) ?? []), gene]);
    return found;
  });
  return (entry) => {
    const candidates = indices.map((index) => index.get(unversioned(entry))).find(Boolean) ?? [];
    const exact = candidates.filter((gene) => [genes[gene], geneSymbols[gene]].includes(entry));
    return exact.length > 0 ? exact : candidates;
  };
}

/** Refuses an entry that could be several genes. */
export function onlyGene(entry: string, candidates: number[], names: string[]): number | undefined {
  if (candidates.length < 2) return candidates[0];
  throw new InputError(
    `The gene ${listed([entry])} could be ${listed(candidates.map((gene) => names[gene]))}. Write it as the file does.`,
  );
}

export function genesAmong(entries: string[], known: GeneNames): MatchedGenes {
  const candidatesOf = geneFinder(known);
  const find = (entry: string): number | undefined => onlyGene(entry, candidatesOf(entry), known.genes);
  const genes = new Set<number>();
  const unmatched = new Set<string>();
  for (const entry of entries) {
    const words = find(entry) === undefined ? entry.split(/\s+/) : [entry];
    const unknown = words.filter((word) => find(word) === undefined);
    // A title such as "Top marker set" holds a gene's name by accident, so most words of an entry must be genes.
    const isProse = 2 * unknown.length >= words.length;
    for (const word of isProse ? [entry] : unknown) unmatched.add(word);
    for (const gene of isProse ? [] : words.map(find)) if (gene !== undefined) genes.add(gene);
  }
  return { genes: Uint32Array.from(genes).sort(), unmatched: [...unmatched] };
}

/** Refuses a list that names no gene of the file. */
export function matchGenes(entries: string[], known: GeneNames): MatchedGenes {
  if (entries.length === 0) throw new InputError("The gene list is empty.");
  const matched = genesAmong(entries, known);
  if (matched.genes.length > 0) return matched;
  throw new InputError(
    `None of the listed genes (${listed(entries, 4)}) is in the file, whose genes are named like ${listed(known.genes.slice(0, 4))}.`,
  );
}

export function unmatchedLines(genes: string[]): string[] {
  return genes.length > 0 ? [`Listed genes that are not in the file: ${listed(genes)}`] : [];
}
