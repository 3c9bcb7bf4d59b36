// Prints the manual's tables for the comparison of conditions.
import { denseCounts } from "../support/counts.js";
import { median, range } from "../support/numbers.js";
import { shared } from "../support/shared.js";
import { simulated } from "./resting-data.js";
import { comparedFlows, nullDesigns, twoConditions } from "./two-conditions.js";

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const count = (flows, test) => flows.filter(test).length;
const pancreas = await denseCounts(shared("data/pancreas.h5ad"));
const sources = [
  () => pancreas,
  (seed) => simulated("branching", seed, { genes: 400 }),
  (seed) => simulated("lineage", seed, { genes: 400 }),
  (seed) => simulated("resting-types", seed, { genes: 400 }),
];

const tables = {
  async alike() {
    row(
      "Conditions differ in",
      "Intervals",
      "Exclude zero",
      "Of them on the pancreas",
      "Data sets with an adjusted p ≤ 0.05",
    );
    for (const [at, [name, design]] of Object.entries(nullDesigns).entries()) {
      const sets = [];
      for (const number of range(16)) {
        const seed = 100 * at + number;
        sets.push(await comparedFlows(twoConditions(await sources[number % 4](seed), seed, design), { seed }));
      }
      const [all, real] = [sets.flat(), sets.filter((_, number) => number % 4 === 0).flat()];
      const excluding = (flows) => count(flows, ({ excludesZero }) => excludesZero);
      const called = count(sets, (flows) => flows.some(({ adjustedP }) => adjustedP <= 0.05));
      row(name, all.length, excluding(all), `${excluding(real)} of ${real.length}`, `${called} of ${sets.length}`);
    }
  },
  async stalled() {
    row("Cells", "Depth", "Samples in each", "Stall called", "Its median difference", "Other boundaries called");
    for (const [cells, depth, donors] of [
      [2000, 2, 1],
      [2000, 0.5, 1],
      [600, 2, 1],
      [2000, 2, 4],
      [3000, 2, 6],
    ]) {
      const flows = [];
      for (const seed of range(10))
        flows.push(
          ...(await comparedFlows({ simulation: { scenario: "stalled", cells, depth, donors, seed, genes: 400 } })),
        );
      const [stalls, others] = [true, false].map((wanted) =>
        flows.filter(({ name }) => (name === "Young → Mature") === wanted),
      );
      row(
        ...[cells, depth, Math.ceil(donors / 2)],
        `${count(stalls, ({ adjustedP, difference }) => adjustedP <= 0.05 && difference < 0)} of 10`,
        median(stalls.map(({ difference }) => difference)).toFixed(2),
        `${count(others, ({ adjustedP }) => adjustedP <= 0.05)} of ${others.length}`,
      );
    }
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(tables)) await tables[name]();
