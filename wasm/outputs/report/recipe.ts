// From a report back to the recipe that made it.

import type { Options } from "../../model/options.js";
import type { ReadOptions } from "../../model/read-options.js";
import type { Attached, InputFile, Recipe } from "../../model/recipe.js";
import { withoutGeneSets } from "../../model/selection-options.js";
import type { Results } from "../../pipeline/results.js";
import type { StoredReport } from "./format.js";

/** Without the GMT file, a set's genes stand in for its name, and there are no controls. */
export function storedOptions({ options, findings, geneNames }: Results, { geneSets }: Attached): Options {
  if (geneSets) return options;
  const genes = options.informativeSet === undefined ? undefined : findings.selection?.informative.genes;
  const informative = genes ? Array.from(genes, (gene) => geneNames[gene]) : options.informative;
  return { ...options, informative, ...withoutGeneSets };
}

/** The options under which the original files give the report's counts. */
export function storedReading({ input: { ambiguous, rounded, reduction }, reading }: Results): Partial<ReadOptions> {
  return { ambiguous: ambiguous.length === 1 ? ambiguous[0] : "auto", round: rounded, reduction, ...reading?.options };
}

/** Its source has no files unless the report holds its counts, which then go by `name`. */
export function storedRecipe({ results, counts, geneSets }: StoredReport, name: string): Recipe {
  const asFiles = (path: string, bytes?: Uint8Array): InputFile[] | undefined =>
    bytes && [{ path, stored: new Blob([bytes as Uint8Array<ArrayBuffer>]), size: bytes.length, depth: 0 }];
  const attached = { geneSets: asFiles("gene-sets.gmt", geneSets) };
  const source = { files: asFiles(`${name}.velosplit`, counts) ?? [], reading: {} };
  return { source, attached, options: storedOptions(results, attached) };
}
