import type { OptionTable } from "./option-table.js";

const ambiguousRules = ["leave-out", "spliced", "unspliced"] as const;
export const orientations = ["cells-by-genes", "genes-by-cells"] as const;
export type AmbiguousRule = (typeof ambiguousRules)[number];
export type Orientation = (typeof orientations)[number];

/** How files become counts. Changing one reads them again. */
export interface ReadOptions {
  spliced?: string;
  unspliced?: string;
  orientation: Orientation | "auto";
  ambiguous: AmbiguousRule | "auto";
  round: boolean;
  minCounts?: number;
  distinct: boolean;
  allCells: boolean;
  match?: string[];
  reduction?: string;
}

export const readOptionTable: OptionTable<ReadOptions> = {
  spliced: {
    kind: "name",
    default: undefined,
    placeholder: "layer",
    label: "Spliced",
    help: "layer or file that holds the spliced counts (default: one named spliced or mature)",
  },
  unspliced: {
    kind: "name",
    default: undefined,
    placeholder: "layer",
    label: "Unspliced",
    help: "layer or file that holds the unspliced counts (default: one named unspliced or nascent)",
  },
  orientation: {
    kind: "choice",
    default: "auto",
    choices: ["auto", ...orientations],
    label: "Orientation",
    help: "what the rows and columns of a table or MatrixMarket file are",
  },
  ambiguous: {
    kind: "choice",
    default: "auto",
    choices: ["auto", ...ambiguousRules],
    label: "Ambiguous counts",
    help: "where ambiguous molecules go; auto follows the quantifier's convention",
  },
  round: {
    kind: "flag",
    default: false,
    label: "Round estimated counts",
    help: "round fractional estimated counts at random, without bias",
  },
  minCounts: {
    kind: "integer",
    default: undefined,
    min: 0,
    max: 1e9,
    label: "Fewest molecules",
    help: "a barcode with fewer is an empty droplet (default: found for each unfiltered sample)",
  },
  distinct: {
    kind: "flag",
    default: false,
    label: "Samples hold different cells",
    help: "stack samples that share barcodes with matching depths, where their expression does not show the same cells",
  },
  allCells: {
    kind: "flag",
    default: false,
    label: "Keep cells that the tables lack",
    help: "keep the cells that the metadata or embedding does not list",
  },
  reduction: {
    kind: "name",
    default: undefined,
    placeholder: "name",
    label: "Fixed reduction",
    help: "find neighbours in this entry of obsm, or in these numbered columns of a table, and not in a PCA",
  },
  match: {
    kind: "names",
    default: undefined,
    placeholder: "sample=affix",
    label: "Match",
    help: "join a sample to the table's cells with this prefix, suffix or orig.ident, or to none; may be repeated",
  },
};
