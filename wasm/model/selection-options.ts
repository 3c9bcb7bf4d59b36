import type { OptionTable } from "./option-table.js";

/** Which genes of an outside fit are compared. */
const geneRules = ["finite", "velocity-genes", "all"] as const;
export type GeneRule = (typeof geneRules)[number];

export interface InformativeOptions {
  informative?: string[];
  informativeSet?: string;
  markers?: number;
}

export interface SelectionOptions extends InformativeOptions {
  pathwayGroup?: string;
  positive?: string[];
  negative?: string[];
  externalGenes: GeneRule | "auto";
}

export const informativeOptionTable: OptionTable<InformativeOptions> = {
  informative: {
    kind: "names",
    default: undefined,
    placeholder: "file",
    label: "Informative genes",
    help: "score each method on these genes against matched controls",
  },
  informativeSet: {
    kind: "name",
    default: undefined,
    placeholder: "set",
    label: "Gene set",
    help: "take the informative genes from this one of the gene sets, by its name or id",
  },
  markers: {
    kind: "integer",
    default: undefined,
    min: 1,
    max: 1000,
    unset: "none",
    label: "Markers per group",
    help: "take this many Wilcoxon markers of each group as the informative genes",
  },
};

export const selectionOptionTable: OptionTable<SelectionOptions> = {
  ...informativeOptionTable,
  pathwayGroup: {
    kind: "name",
    default: undefined,
    placeholder: "group",
    label: "Score genes in",
    help: "group within which genes are scored for the gene sets (default: all cells)",
  },
  positive: {
    kind: "names",
    default: undefined,
    placeholder: "set",
    label: "Positive controls",
    help: "a gene set that a good method should find; may be repeated",
  },
  negative: {
    kind: "names",
    default: undefined,
    placeholder: "set",
    label: "Negative controls",
    help: "a gene set that a good method should not find; may be repeated",
  },
  externalGenes: {
    kind: "choice",
    default: "auto",
    choices: ["auto", ...geneRules],
    label: "Genes of outside fits",
    help: "auto takes the finite genes if any is NaN, else velocity_genes if there are any, else all",
  },
};

export function hasInformative({ informative, informativeSet, markers }: InformativeOptions): boolean {
  return Boolean(informative?.length) || informativeSet !== undefined || markers !== undefined;
}

/** How many markers of each group a button asks for. */
export const usualMarkers = 25;

/** The options that name gene sets, cleared for an analysis that has none. */
export const withoutGeneSets = {
  informativeSet: undefined,
  positive: undefined,
  negative: undefined,
  pathwayGroup: undefined,
};
