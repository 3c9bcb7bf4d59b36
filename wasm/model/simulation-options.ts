import { InputError } from "./errors.js";
import { type OptionTable, withDefaults } from "./option-table.js";
import { optionTable } from "./options.js";

const scenarios = [
  ...(["branching", "lineage", "bridge", "islands", "boost", "stalled"] as const),
  ...(["no-dynamics", "resting-states", "resting-types", "batches", "stages"] as const),
];

export interface SimulationOptions
  extends Record<"cells" | "genes" | "depth" | "size" | "seed" | "replicate" | "sample" | "donors", number> {
  scenario: (typeof scenarios)[number];
}

export const simulationOptionTable: OptionTable<SimulationOptions> = {
  scenario: { kind: "choice", default: "branching", choices: scenarios, label: "Scenario", help: "what the cells do" },
  cells: { kind: "integer", default: 2000, min: 50, max: 200_000, label: "Cells", help: "number of cells" },
  genes: { kind: "integer", default: 800, min: 10, max: 50_000, label: "Genes", help: "number of genes" },
  depth: {
    kind: "number",
    default: 2,
    min: 0.01,
    max: 1000,
    label: "Depth",
    help: "spliced molecules per gene in a typical cell",
  },
  size: {
    kind: "number",
    default: 10,
    min: 0.01,
    max: Number.POSITIVE_INFINITY,
    label: "Size",
    help: "negative binomial size; smaller is noisier, and Infinity is Poisson",
  },
  seed: optionTable.seed,
  replicate: {
    kind: "integer",
    default: 0,
    min: 0,
    max: 1e6,
    label: "Replicate",
    help: "another number measures the same cells again, with independent noise",
  },
  sample: {
    kind: "integer",
    default: 0,
    min: 0,
    max: 1e6,
    label: "Sample",
    help: "another number draws other cells and donors, with the same genes",
  },
  donors: { kind: "integer", default: 1, min: 1, max: 50, label: "Donors", help: "each has its own degradation rates" },
};

const mostSimulatedValues = 1.2e9;

export function simulationOptions(given: Partial<SimulationOptions>): SimulationOptions {
  const options = withDefaults(simulationOptionTable, given);
  if (options.cells * options.genes > mostSimulatedValues) {
    throw new InputError(`Cells times genes is ${options.cells * options.genes}; the limit is ${mostSimulatedValues}.`);
  }
  return options;
}
