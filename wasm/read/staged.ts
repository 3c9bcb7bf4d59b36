// A sample whose values have all been seen, and what they turned out to be.
import { uniqueNames } from "../model/annotations.js";
import { InputError, listed } from "../model/errors.js";
import { type Role, roles } from "../model/layers.js";
import type { AmbiguousRule, ReadOptions } from "../model/read-options.js";
import type { BarcodeRanks, Staging } from "../runtime/core.js";
import { type Access, about } from "./entries.js";
import type { Candidate, SampleCounts } from "./sample.js";

export interface Staged {
  name: string;
  candidate: Candidate;
  sample: SampleCounts;
  staging: Staging;
  ambiguous?: AmbiguousRule;
  totals: Record<Role, number>;
  /** How many values are fractions, in the layers that are used. */
  fractional: number;
  identicalLayers: boolean;
  /** Each barcode's molecules in all layers. */
  depth: Float32Array;
  ranks: BarcodeRanks;
  /** Whether the user has named it, so that its name is no longer a file's. */
  isRenamed?: boolean;
  /** The samples that a .velosplit file was stacked from, and each cell's. One that is left out has no name. */
  inner?: { names: (string | null)[]; codes: number[] };
}

const genericFolders = [
  /^(|\.+|solo\.out|velocyto|(velocyto_)?(raw|filtered)|counts_(un)?filtered(_modified)?)$/i,
  /^(cells_x_genes|alevin|af_quant|quants?(_mat)?|outs?|output|matrix|adata|counts?|(cells|genes)_by_(cells|genes))$/i,
];

/** The last part of each path that says something, with as many of the parts before it as tell the samples apart. */
export function namesFromPaths(candidates: Candidate[]): string[] {
  const parts = candidates.map(({ path }) =>
    path
      .split("/")
      .map((part) =>
        part
          .replace(/(\.(b?gz|zstd?|xz|bz2|zip|zarr|h5ad|loom|velosplit|mtx|rds|rda|rdata))+$|[._]?Solo\.out$/i, "")
          .replace(/^[._ -]+|[._ -]+$/g, "")
          .replace(/([._-])\1+/g, "$1"),
      )
      .filter((part) => !genericFolders.some((pattern) => pattern.test(part))),
  );
  const named = (length: number): string[] =>
    parts.map((own, at) => own.slice(-length).join("-") || `sample-${at + 1}`);
  return uniqueNames([1, 2, 3].map(named).find((names) => new Set(names).size === names.length) ?? named(1));
}

function surveyed(
  access: Access,
  staging: Staging,
  sample: SampleCounts,
  options: ReadOptions,
): Omit<Staged, "name" | "candidate"> {
  staging.flush();
  const [spliced, unspliced, unsure] = roles.map((_, role) => staging.survey(role, sample.cells.length));
  const ambiguous =
    sample.layers.ambiguous === undefined
      ? undefined
      : options.ambiguous === "auto"
        ? sample.convention
        : options.ambiguous;
  const used =
    ambiguous === "spliced" || ambiguous === "unspliced" ? [spliced, unspliced, unsure] : [spliced, unspliced];
  // A quantifier's own files are never normalised, however many fractions its estimates have.
  const normalised = /^(alevin|kb|STAR)/.test(sample.format)
    ? -1
    : [spliced, unspliced].findIndex((survey) => survey.normalised);
  if (normalised >= 0) {
    throw new InputError(
      `The ${roles[normalised]} layer looks normalised or logged: few of its values are whole, or every cell has the same total. ` +
        "Splitting needs raw counts, and rounding cannot bring them back. Use the quantifier's output, or the file as it was before normalisation." +
        (sample.available.length > 3
          ? ` If other layers are raw, choose them (--spliced, --unspliced): it has ${listed(sample.available)}.`
          : ""),
      sample.available.length > 3 ? { layers: sample.available } : undefined,
    );
  }
  const depth = spliced.depth.map((molecules, cell) => molecules + unspliced.depth[cell] + unsure.depth[cell]);
  const added = (role: Role): number => (ambiguous === role ? unsure.total : 0);
  return {
    sample,
    staging,
    ambiguous,
    totals: {
      spliced: spliced.total + added("spliced"),
      unspliced: unspliced.total + added("unspliced"),
      ambiguous: unsure.total,
    },
    fractional: used.reduce((sum, survey) => sum + survey.fractional, 0),
    identicalLayers: spliced.total > 0 && spliced.total === unspliced.total && spliced.checksum === unspliced.checksum,
    depth,
    ranks: access.core.rankBarcodes(depth),
  };
}

/** The worker ends after reading, which frees the staging. */
export function stage(access: Access, candidate: Candidate, name: string, options: ReadOptions): Promise<Staged> {
  const staging = new access.core.Staging();
  const read = async (): Promise<Staged> => {
    const sample = await candidate.read({ ...access, options, staging });
    const found = surveyed(access, staging, sample, options);
    // The quantifier has already told its cells from empty droplets.
    const isCalled = /(^|\/)(counts_|velocyto_)?filtered(_modified)?\/[^/]*$/.test(candidate.entries[0]?.path ?? "");
    return { name, candidate, ...found, ranks: isCalled ? { ...found.ranks, cut: 0 } : found.ranks };
  };
  if (candidate.entries.length === 0) return read();
  return about(access.core, { path: candidate.isStore ? candidate.path : candidate.entries[0].path }, read);
}
