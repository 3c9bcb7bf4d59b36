// Prints the forecast's tables in docs/accuracy.md: `npm run forecast -- [DATA SETS]`.
import { join } from "node:path";
import { analyze, split } from "velosplit";
import { scratch } from "../support/files.js";
import { mean, range } from "../support/numbers.js";
import { needsShared, shared } from "../support/shared.js";
import { forecastTrial } from "./trial.js";

const methods = ["stochastic", "steady-state"];
const dataSets = Number(process.argv[2] ?? 2);
if (needsShared.skip) console.error(`Skipping the real data: ${needsShared.skip}.`);
const printRow = (fields) => console.log(`| ${fields.join(" | ")} |`);
const all = [];

function printTrials(label, trials) {
  all.push(...trials.flatMap((found) => methods.map((method) => found[method])));
  const average = (method, part) => mean(trials.map((found) => found[method][part])).toFixed(2);
  printRow([label, ...methods.flatMap((method) => ["halves", "value", "truth"].map((part) => average(method, part)))]);
}

/** From one half of a real file, beside what the whole file's halves give. */
async function realTrial(name) {
  const [whole, out] = [shared(`data/${name}.h5ad`), scratch()];
  await split(whole, { out, seeds: 1, seed: 1 });
  const run = async (path, only) => (await analyze(path, { methods, only, map: "pca" })).findings;
  const [{ forecast }, { coherence }] = [
    await run(join(out, "seed-1/half-1.h5ad"), ["forecast"]),
    await run(whole, ["coherence"]),
  ];
  const found = (method) => ({
    ...forecast[method].fullDepthCoherence,
    halves: forecast[method].depth[2].coherence.value,
    truth: coherence[method].replicate.median,
  });
  return Object.fromEntries(methods.map((method) => [method, found(method)]));
}

const head = ["Data", ...methods.flatMap((method) => [`Halves, ${method}`, "Forecast", "Truth"])];
printRow(head);
printRow(head.map(() => "---"));
for (const name of needsShared.skip ? [] : ["pancreas", "stem-cell-days", "cell-cycle"])
  printTrials(`Half of ${name}.h5ad`, [await realTrial(name)]);
for (const scenario of ["lineage", "branching", ...(needsShared.skip ? [] : ["pancreas"])]) {
  for (const size of [2, 10, 200]) {
    for (const depth of [1, 0.25]) {
      const trials = [];
      for (const seed of range(dataSets))
        trials.push(await forecastTrial({ scenario, size, depth }, seed + 1, methods));
      printTrials(`${scenario}, size ${size}, depth ${depth}`, trials);
    }
  }
}
const held = all.filter(({ low, truth, high }) => low <= truth && truth <= high).length;
const errors = (part) => mean(all.map((found) => Math.abs(found[part] - found.truth))).toFixed(3);
console.log(
  `Of ${all.length} forecasts, the band held ${held}. Mean miss ${errors("value")}; of the halves, ${errors("halves")}.`,
);
