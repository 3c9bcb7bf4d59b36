import type { Method } from "../../../wasm/analysis/options.js";
import type { OutsideSummary } from "../../../wasm/analysis/selection/results.js";
import type { GeneRule } from "../../../wasm/input/outside-fit.js";
import { counted } from "../../format.js";

export const descriptions: Record<Method, string> = {
  "steady-state":
    "Assumes that the cells highest in a gene are at equilibrium, and fits a line through them and the " +
    "origin. Velocity is the unspliced level less what that line predicts.",
  stochastic:
    "Fits the steady-state line to both the means and the second moments of the counts, and pools the two slopes.",
  dynamical:
    "Fits each gene’s whole course of induction and repression, and places every cell on it, so it needs " +
    "no cells at equilibrium. It is about a hundred times slower.",
};

const ruleWords: Record<GeneRule, string> = {
  finite: "the genes whose velocities are not missing",
  "velocity-genes": "the genes flagged as velocity_genes",
  all: "all genes",
};

export function outsideSentence(name: string, { rules, lackingCells }: OutsideSummary): string {
  const lacking =
    lackingCells > 0 ? ` Up to ${counted(lackingCells, "cell")} are not in every fit, and have no value there.` : "";
  return `The ${name} fits come from another program. Their cosines are over ${rules.map((rule) => ruleWords[rule]).join(", or ")}.${lacking}`;
}
