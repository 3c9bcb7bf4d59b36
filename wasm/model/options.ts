import { presetNames } from "./excluded-genes.js";
import type { OptionTable } from "./option-table.js";
import { type PseudotimeOptions, pseudotimeOptionTable } from "./pseudotime-options.js";
import { type SelectionOptions, selectionOptionTable } from "./selection-options.js";

export const methods = [
  "steady-state",
  "stochastic",
  "dynamical",
  "unitvelo",
  "velovi",
  "velovi-raw",
  "sctour",
] as const;
const usualAnalyses = ["coherence", "signal", "intervals", "pseudotime", "direction"] as const;
const analysisNames = [...usualAnalyses, "fates", "trends", "forecast"] as const;
export const viewNames = [
  "summary",
  "direction",
  "coherence",
  "genes",
  "pseudotime",
  "fates",
  "conditions",
  "methods",
  "data",
  "paper",
] as const;
export const dispersions = ["cell-aware", "paper", "poisson"] as const;

export type Method = (typeof methods)[number];
export type ViewName = (typeof viewNames)[number];
export type Dispersion = (typeof dispersions)[number];

/** What a single fit depends on. */
export interface FitOptions {
  minDepth: number;
  maxCells?: number;
  minSharedCounts: number;
  topGenes: number;
  genes?: string[];
  excludeGenes?: string[];
  components: number;
  neighbours: number;
  minR2: number;
  batch?: string;
}

/** For the models that couple genes. */
export interface TrainingOptions {
  schedule: "quick" | "published";
  unitveloTime: "unified" | "independent" | "original";
  extrinsic: boolean;
}

export interface Options extends FitOptions, TrainingOptions, PseudotimeOptions, SelectionOptions {
  methods: Method[];
  only: (typeof analysisNames)[number][];
  seed: number;
  groups?: string;
  drawn?: string[];
  map?: string;
  keep?: string[];
  drop?: string[];
  leaveOut?: string[];
  seeds: number;
  dispersion: Dispersion;
  compareDispersion: boolean;
  halfMaps: "shared" | "own";
  geneModel: "auto" | "steady-state" | "stochastic" | "dynamical";
  resamples: number;
  strata?: string;
  donors?: string;
  redoPreprocessing: boolean;
  at?: string;
  pick?: string[];
  lineage?: string[];
  terminal?: string[];
  samples?: string;
  time?: string;
  conditions?: string;
  baseline?: string;
}

export const defaultMethod: Method = "stochastic";
const seed = {
  kind: "integer",
  default: 0,
  min: 0,
  max: 2 ** 32 - 1,
  label: "Random seed",
  help: "fixes every random draw",
} as const;

export const fitOptionTable: OptionTable<FitOptions> = {
  minDepth: {
    kind: "number",
    default: 0.1,
    min: 0,
    max: 1,
    label: "Least depth",
    help: "a cell is left out if either layer is below this share of the typical depth",
  },
  maxCells: {
    kind: "integer",
    default: undefined,
    min: 3,
    max: 1e9,
    unset: "all",
    label: "Most cells",
    help: "analyse a random subsample of this many cells",
  },
  minSharedCounts: {
    kind: "integer",
    default: 20,
    min: 0,
    max: 1e9,
    label: "Shared counts",
    help: "molecules that a gene needs in cells holding it in both layers",
  },
  topGenes: {
    kind: "integer",
    default: 2000,
    min: 3,
    max: 500_000,
    label: "Variable genes",
    help: "how many of the most variable genes to fit",
  },
  genes: {
    kind: "names",
    default: undefined,
    placeholder: "file",
    label: "Gene list",
    help: "fit these genes in place of the most variable ones",
  },
  excludeGenes: {
    kind: "names",
    default: undefined,
    placeholder: "genes",
    label: "Excluded genes",
    help: `analyse as if these genes were not there: names with commas, a file of them, or ${presetNames.join(", ")}; may be repeated`,
  },
  components: {
    kind: "integer",
    default: 30,
    min: 2,
    max: 200,
    label: "Components",
    help: "principal components for the neighbour search",
  },
  neighbours: {
    kind: "integer",
    default: 30,
    min: 3,
    max: 200,
    label: "Neighbours",
    help: "size of a neighbourhood, counting the cell itself",
  },
  minR2: {
    kind: "number",
    default: 0.01,
    min: -100,
    max: 1,
    label: "R² cut",
    help: "a velocity gene's steady-state fit must have an R² above this",
  },
  batch: {
    kind: "name",
    default: undefined,
    placeholder: "column",
    label: "Balance batches",
    help: "draw each cell's neighbours evenly from the batches of this column, where they share its state",
  },
};

export const trainingOptionTable: OptionTable<TrainingOptions> = {
  schedule: {
    kind: "choice",
    default: "quick",
    choices: ["quick", "published"],
    label: "Schedule",
    help: "how unitvelo, velovi and sctour are trained; the published schedules take over ten times as long",
  },
  unitveloTime: {
    kind: "choice",
    default: "unified",
    choices: ["unified", "independent", "original"],
    label: "UniTVelo’s time",
    help: "one time from all genes, a time for each gene, or the original program's, from the file's first 50 genes",
  },
  extrinsic: {
    kind: "flag",
    default: false,
    label: "veloVI: extrinsic uncertainty",
    help: "also measure velovi's extrinsic uncertainty",
  },
};

export const optionTable: OptionTable<Options> = {
  methods: {
    kind: "choices",
    default: [defaultMethod],
    choices: methods,
    label: "Methods",
    help: "velocity models; the first that fits gene by gene gives the inferred root",
  },
  only: {
    kind: "choices",
    default: usualAnalyses,
    choices: analysisNames,
    label: "Analyses",
    help: "which analyses to run; direction, fates and forecast imply signal",
  },
  seed,
  groups: {
    kind: "name",
    default: undefined,
    placeholder: "column",
    label: "Groups",
    help: "column of the cells' metadata that groups the cells (default: one named like a cell type or cluster)",
  },
  drawn: {
    kind: "names",
    default: undefined,
    placeholder: "table",
    label: "Drawn groups",
    help: "groups that were drawn on the map, as the page saves them: a table with the columns cell and drawn_group",
  },
  map: {
    kind: "name",
    default: undefined,
    placeholder: "name",
    label: "Map",
    help: "an entry of obsm, umap or pca (default: the file's embedding, else umap)",
  },
  keep: {
    kind: "names",
    default: undefined,
    placeholder: "group",
    label: "Keep",
    help: "analyse only this group, or COLUMN=GROUP; may be repeated",
  },
  drop: {
    kind: "names",
    default: undefined,
    placeholder: "group",
    label: "Drop",
    help: "analyse all but this group, or COLUMN=GROUP; may be repeated",
  },
  leaveOut: {
    kind: "names",
    default: undefined,
    placeholder: "group",
    label: "Leave out",
    help: "run everything again without this group, and compare; may be repeated",
  },
  seeds: { kind: "integer", default: 5, min: 1, max: 100, label: "Splits", help: "independent splits of the counts" },
  dispersion: {
    kind: "choice",
    default: "cell-aware",
    choices: dispersions,
    label: "Dispersion",
    help: "how the noise that sets the split is estimated",
  },
  compareDispersion: {
    kind: "flag",
    default: false,
    label: "Compare dispersions",
    help: "also measure coherence with the paper's dispersion (or, if that is chosen, the cell-aware one)",
  },
  halfMaps: {
    kind: "choice",
    default: "shared",
    choices: ["shared", "own"],
    label: "Maps of the halves",
    help: "draw each half's field on the shared map or on its own UMAP",
  },
  geneModel: {
    kind: "choice",
    default: "auto",
    choices: ["auto", "steady-state", "stochastic", "dynamical"],
    label: "Model",
    help: "the model of the gene table and intervals; auto is the first of the methods that fits gene by gene",
  },
  resamples: {
    kind: "integer",
    default: 200,
    min: 2,
    max: 10_000,
    label: "Resamples",
    help: "bootstrap resamples for the intervals",
  },
  strata: {
    kind: "name",
    default: undefined,
    placeholder: "column",
    label: "Strata",
    help: "resample cells within each value of this column",
  },
  donors: {
    kind: "name",
    default: undefined,
    placeholder: "column",
    label: "Donors",
    help: "resample the whole donors or batches of this column, for the intervals and for refits on donors",
  },
  redoPreprocessing: {
    kind: "flag",
    default: false,
    label: "Redo preprocessing",
    help: "normalise and find neighbours again in every resample",
  },
  at: {
    kind: "name",
    default: undefined,
    placeholder: "group",
    label: "Velocity in",
    help: "group at which a gene's velocity is given (default: where it is largest)",
  },
  pick: {
    kind: "names",
    default: undefined,
    placeholder: "gene",
    label: "Picked genes",
    help: "bootstrap this gene under the dynamical model, and put its portrait and study in the report; may be repeated",
  },
  lineage: {
    kind: "names",
    default: undefined,
    placeholder: "groups",
    repeats: true,
    label: "Lineage",
    help: "groups in the order claimed, such as A,B,C, A,B,C,A for a loop or A,B,C,B,D for a fork at B: test the direction of each boundary between them",
  },
  terminal: {
    kind: "names",
    default: undefined,
    placeholder: "groups",
    label: "Terminal states",
    help: "groups where cells end, such as A,B: give each cell's fates, and make them the tips of the tree (default: proposed from the velocities)",
  },
  samples: {
    kind: "name",
    default: undefined,
    placeholder: "column",
    label: "Samples",
    help: "column of the samples (default: that of the batches or the donors, or one named like a sample)",
  },
  time: {
    kind: "name",
    default: undefined,
    placeholder: "column",
    label: "Clock",
    help: "column of the days or stages of collection: test flows and times against it, and by default start from its earliest",
  },
  conditions: {
    kind: "name",
    default: undefined,
    placeholder: "column",
    label: "Conditions",
    help: "column of the conditions, such as genotypes: analyse each alone, and compare their flows",
  },
  baseline: {
    kind: "name",
    default: undefined,
    placeholder: "condition",
    label: "Baseline",
    help: "the condition that the others are compared with (default: one named like a control, else the first by name)",
  },
  ...trainingOptionTable,
  ...pseudotimeOptionTable,
  ...selectionOptionTable,
  ...fitOptionTable,
};

/** `fit` takes one method. */
export const methodOption: OptionTable<{ method: Method }> = {
  method: { kind: "choice", default: defaultMethod, choices: methods, label: "Method", help: "the velocity model" },
};

/** The options whose values are names of some kind, such as "column" or "group". */
export function optionsNaming(...kinds: string[]): (keyof Options)[] {
  const names = Object.keys(optionTable) as (keyof Options)[];
  return names.filter((name) => "placeholder" in optionTable[name] && kinds.includes(optionTable[name].placeholder));
}
