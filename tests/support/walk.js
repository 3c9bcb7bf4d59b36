// A random walk through every option, on which cached results must always be those of a fresh run.
import assert from "node:assert/strict";
import { InputError, open, split } from "velosplit";
import { denseCounts, using } from "./counts.js";
import { scratch } from "./files.js";
import { fileOf, gmtOf, h5adOf, lines } from "./formats.js";
import { range } from "./numbers.js";
import { fitsOf } from "./outside.js";
import { generator } from "./random.js";
import { importSource } from "./source.js";

const [{ optionTable }, { readOptionTable }] = await Promise.all(
  ["options", "read-options"].map((name) => importSource(`wasm/model/${name}.ts`)),
);
const counts = await denseCounts({ simulation: { scenario: "lineage", cells: 160, genes: 70, depth: 10 } });
const stages = ["Progenitor", "Transition", "Young", "Mature"];
const input = h5adOf(
  { ...counts, ambiguous: counts.unspliced.map((count) => count % 2) },
  {
    cell_type: counts.groups,
    day: counts.groups.map((group) => `day ${stages.indexOf(group)}`),
    donor: range(160).map((cell) => `day ${cell % 3}`),
  },
);
const metadata = fileOf("cells.csv", lines([["cell", "note"], ...counts.cells.slice(4).map((cell) => [cell, "a"])]));
const halves = scratch();
const external = {
  other: await fitsOf(halves, (await split(input, { metadata, seeds: 2, out: halves })).files, "steady-state"),
};

const names = {
  column: ["donor", "day"],
  group: stages,
  groups: ["Progenitor,Transition", "Transition,Young"],
  gene: ["gene-3", "gene-8"],
  genes: ["gene-3,gene-5", "gene-60"],
  table: [0, 1].map((first) => `Drawn=${counts.cells.filter((_, cell) => cell > 3 && cell % 8 === first)}`),
  condition: ["day 1", "day 2"],
  cell: ["cell-9", "#40"],
  file: [0, 25].map((first) => counts.genes.slice(first, first + 40)),
  set: ["set 0", "set 1"],
  name: ["pca", "umap"],
  layer: ["ambiguous"],
  "sample=affix": ["counts=none"],
};
/** Where the table's range is far wider than this data can bear. */
const numbers = { maxCells: [120, 140], markers: [8, 12], minCounts: [900, 1200] };
const start = {
  seeds: 2,
  resamples: 3,
  refits: 2,
  topGenes: 50,
  components: 8,
  neighbours: 15,
  map: "pca",
  geneSets: gmtOf(30),
};

/** A new kind of option, or of name, fails here until it has values. */
function valuesOf(name, spec) {
  const usual = start[name] ?? spec.default;
  const byKind = {
    integer: () => numbers[name] ?? [usual, usual + (usual > 1 ? -1 : 1)],
    number: () => [usual, (3 * usual + spec.max) / 4],
    flag: () => [false, true],
    choice: () => spec.choices,
    choices: () => spec.choices.flatMap((one, at) => [[one], [one, spec.choices.at(at - 1)], spec.default]),
    name: () => names[spec.placeholder].slice(),
    names: () => names[spec.placeholder].map((value) => [value].flat()),
  };
  return byKind[spec.kind]();
}

const outcomeOf = (promise) =>
  promise.catch((error) => (error instanceof InputError ? undefined : Promise.reject(error)));

/** Changes each option once, in a random order. `allows` keeps out what would take too long, and `once` names options that are set back. */
export async function walk(seed, allows, from = {}, once = []) {
  const { pick, uniform } = generator(seed);
  const choices = [
    ...Object.entries({ ...optionTable, ...readOptionTable }).map(([name, spec]) => [name, valuesOf(name, spec)]),
    ["geneSets", [gmtOf(20), undefined]],
    ["external", [external]],
  ];
  const order = choices.map((choice) => [uniform(), ...choice]).sort(([a], [b]) => a - b);
  let [options, reading, compared] = [{ ...start, ...from }, { metadata }, 0];
  let data = await open(input, reading);
  try {
    for (const [, name, values] of order) {
      const others = values.filter(
        (value) =>
          JSON.stringify(value) !== JSON.stringify({ ...options, ...reading }[name] ?? optionTable[name]?.default),
      );
      const isReading = name in readOptionTable;
      const change = { [name]: pick(others.filter((value) => allows({ ...options, [name]: value }))) };
      const [nextReading, next] = isReading
        ? [{ ...reading, ...change }, options]
        : [reading, { ...options, ...change }];
      const fresh = await outcomeOf(using(input, (own) => own.analyze(next), { ...nextReading, workers: 1 }));
      if (isReading && !fresh) continue;
      if (isReading) {
        data.close();
        data = await open(input, nextReading);
      }
      if (uniform() < 0.3)
        await data.analyze(next, { signal: AbortSignal.timeout(Math.floor(60 * uniform())) }).catch(() => {});
      assert.deepEqual(await outcomeOf(data.analyze(next)), fresh, `after ${name} in ${JSON.stringify(next)}`);
      compared += Number(fresh !== undefined);
      // Outside fits belong to one split and would refuse most later changes, and conditions would slow them all.
      if (fresh && !["external", "conditions", ...once].includes(name)) [options, reading] = [next, nextReading];
    }
  } finally {
    data.close();
  }
  assert.ok(compared > order.length / 2, `only ${compared} of ${order.length} changes were accepted`);
}
