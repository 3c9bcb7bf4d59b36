import { InputError } from "./errors.js";
import type { OptionTable } from "./option-table.js";

export const trajectories = ["diffusion", "tree", "curves", "velocity"] as const;
const drawKinds = ["subsample", "bootstrap", "donors", "halves"] as const;
export const comparisons = ["fractions", "parameters", "trajectories"] as const;

export type Trajectory = (typeof trajectories)[number];
export type DrawKind = (typeof drawKinds)[number];
export type Comparison = (typeof comparisons)[number];

/** At most one is given. */
export interface RootOptions {
  root?: string;
  /** A name, or "#" and a row number from 1. Results always have the second, since they hold no barcodes. */
  rootCell?: string;
  rootGene?: string;
}

export interface PseudotimeOptions extends RootOptions {
  trajectory: Trajectory;
  perturbation: DrawKind;
  refits: number;
  fraction: number;
  holdPreprocessing: boolean;
  redoRoot: boolean;
  end?: string;
  clusters: number;
  compare: Comparison[];
}

export type RootRule = "group" | "cell" | "gene" | "time" | "inferred";

export function rootRuleOf({ root, rootCell, rootGene, time }: RootOptions & { time?: string }): RootRule {
  const given = Object.entries({ group: root, cell: rootCell, gene: rootGene }).filter(
    ([, name]) => name !== undefined,
  );
  if (given.length > 1)
    throw new InputError("Give only one root: a group, a cell or a gene (--root, --root-cell or --root-gene).");
  return (given[0]?.[0] as RootRule | undefined) ?? (time === undefined ? "inferred" : "time");
}

export const rootOptionTable: OptionTable<RootOptions> = {
  root: {
    kind: "name",
    default: undefined,
    placeholder: "group",
    label: "Root group",
    help: "group where pseudotime and latent time start (default: the earliest time of the clock, else inferred from the velocities)",
  },
  rootCell: {
    kind: "name",
    default: undefined,
    placeholder: "cell",
    label: "Root cell",
    help: "start at this cell instead (tree and curves: at its group): its name, or # and its row number",
  },
  rootGene: {
    kind: "name",
    default: undefined,
    placeholder: "gene",
    label: "Root gene",
    help: "start where this marker gene is highest instead",
  },
};

export const pseudotimeOptionTable: OptionTable<PseudotimeOptions> = {
  trajectory: {
    kind: "choice",
    default: "diffusion",
    choices: trajectories,
    label: "Trajectory",
    help: "how the cells are ordered",
  },
  perturbation: {
    kind: "choice",
    default: "subsample",
    choices: drawKinds,
    label: "Perturbation",
    help: "what differs between pseudotime refits",
  },
  refits: { kind: "integer", default: 50, min: 1, max: 1000, label: "Refits", help: "pseudotime refits" },
  fraction: {
    kind: "number",
    default: 0.8,
    min: 0.1,
    max: 0.99,
    label: "Fraction",
    help: "share of the cells in each subsample",
  },
  holdPreprocessing: {
    kind: "flag",
    default: false,
    label: "Hold preprocessing fixed",
    help: "keep the full fit's genes and principal components in every pseudotime refit",
  },
  ...rootOptionTable,
  redoRoot: {
    kind: "flag",
    default: false,
    label: "Find the root in every refit",
    help: "find an inferred or marker root again in every pseudotime refit",
  },
  end: {
    kind: "name",
    default: undefined,
    placeholder: "group",
    label: "End",
    help: "group where velocity pseudotime ends (default: inferred in every fit)",
  },
  clusters: {
    kind: "integer",
    default: 10,
    min: 2,
    max: 50,
    label: "Clusters",
    help: "how many clusters stand in for groups in the tree, if there are no groups",
  },
  compare: {
    kind: "choices",
    default: [],
    choices: comparisons,
    label: "Comparisons",
    help: "further comparisons of pseudotime to run",
  },
};
