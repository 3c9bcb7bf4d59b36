// Prints the calibration table of docs/accuracy.md, and fails if the default misses its limits.
import { parseArgs } from "node:util";
import { mean, range } from "../support/numbers.js";
import { needsShared } from "../support/shared.js";
import { trial } from "./trial.js";

const limits = { mean: 0.03, worst: 0.06 };
const methods = ["stochastic", "steady-state"];
const dispersions = ["cell-aware", "paper", "poisson"];
const { values } = parseArgs({ options: { "data-sets": { type: "string", default: "8" } } });
if (needsShared.skip) console.error(`Skipping the pancreas rows: ${needsShared.skip}.`);
const scenarios = ["lineage", "branching", ...(needsShared.skip ? [] : ["pancreas"])];

const printRow = (fields) => console.log(`| ${fields.join(" | ")} |`);
const head = ["Means", "Size", "Depth", ...methods.flatMap((method) => [`Truth, ${method}`, ...dispersions])];
printRow(head);
printRow(head.map(() => "---"));

const rows = [];
for (const scenario of scenarios) {
  for (const size of [2, 10, 200]) {
    for (const depth of [1, 0.25]) {
      const trials = [];
      for (const seed of range(Number(values["data-sets"])))
        trials.push(await trial({ scenario, size, depth }, seed + 1, { methods, dispersions }));
      const average = (method, column) => mean(trials.map((found) => found[method][column]));
      rows.push(average);
      printRow([
        scenario,
        size,
        depth,
        ...methods.flatMap((method) => ["truth", ...dispersions].map((column) => average(method, column).toFixed(3))),
      ]);
    }
  }
}

const errors = (method, dispersion) =>
  rows.map((average) => Math.abs(average(method, dispersion) - average(method, "truth")));
for (const [name, summary] of Object.entries({ mean, worst: (all) => Math.max(...all) })) {
  printRow([
    `**Absolute error, ${name}**`,
    "",
    "",
    ...methods.flatMap((method) => [
      "",
      ...dispersions.map((dispersion) => `**${summary(errors(method, dispersion)).toFixed(3)}**`),
    ]),
  ]);
  if (methods.some((method) => summary(errors(method, "cell-aware")) > limits[name])) process.exitCode = 1;
}
