import { counted, type Findings, type GeneRule, type Method, type OutsideSummary } from "../../../wasm/api.js";
import { fixed } from "../../format.js";

export const descriptions: Record<Method, string> = {
  "steady-state":
    "Assumes that the cells highest in a gene are at equilibrium, and fits a line through them and the " +
    "origin. Velocity is the unspliced level less what that line predicts.",
  stochastic:
    "Fits the steady-state line to both the means and the second moments of the counts, and pools the two slopes.",
  dynamical:
    "Fits each gene’s whole course of induction and repression, and places every cell on it, so it needs " +
    "no cells at equilibrium. It is about a hundred times slower.",
  unitvelo:
    "Fits each gene’s spliced level as a bump in time, starting from the root. With one time for all genes its " +
    "velocities are smooth by construction, and branches at equal times share them.",
  velovi:
    "A neural network places each cell on every gene’s course of induction and repression, after scaling the genes " +
    "from 0 to 1 and keeping those with a steady-state fit.",
  "velovi-raw": "The same network on the unscaled levels of all genes, so that highly expressed ones weigh most.",
  sctour:
    "A neural network learns a time and a vector field from spliced counts alone. The data cannot give it a " +
    "direction: the root or the number of detected genes does.",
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

/** What stands in brackets after a median coherence. */
export function coherenceNulls({ coherence, restingCoherence }: Findings, method: string): string {
  const nulls = { "at rest": restingCoherence[method], shuffled: coherence[method]?.shuffled };
  return Object.entries(nulls)
    .flatMap(([name, found]) => (found ? [`${name} ${fixed(found.median)}`] : []))
    .join(", ");
}
