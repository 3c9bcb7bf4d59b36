// Moving code changes no bit of a result. A change to a pin is deliberate, and its commit says why.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { analyze } from "velosplit";
import { readText, scratch } from "../support/files.js";

const simulation = { cells: 300, genes: 120, depth: 6, donors: 3 };
const quick = { seeds: 2, resamples: 4, refits: 2 };
const trained = { seeds: 1, topGenes: 30, map: "pca", only: ["coherence", "direction"] };
const pins = [
  [{}, "4cdbaa0ffa818f19"],
  [
    { methods: ["steady-state", "stochastic"], dispersion: "paper", markers: 6, leaveOut: ["Young A"] },
    "a6385faf034370a5",
  ],
  [{ lineage: ["Progenitor,Transition"], batch: "donor", trajectory: "curves", seed: 7 }, "462701c888032443"],
  [
    { donors: "donor", perturbation: "donors", trajectory: "velocity", time: "donor", maxCells: 250 },
    "e4409928d4e29611",
  ],
  [{ methods: ["dynamical"], topGenes: 40, seeds: 1, perturbation: "halves", rootGene: "gene-3" }, "41cc9894d88f50d3"],
  [{ ...trained, methods: ["unitvelo", "sctour"], root: "Progenitor" }, "b692e75d40242df0"],
  [{ ...trained, methods: ["velovi"] }, "59a599c5f4cffc48"],
];

for (const [options, pin] of pins) {
  test(`the tables and findings of ${JSON.stringify(options)} are as pinned`, async () => {
    const out = scratch();
    await analyze({ simulation }, { ...quick, ...options, out });
    const { version: _, options: __, ...findings } = JSON.parse(readText(out, "summary.json"));
    const tables = readdirSync(out).filter((name) => name.endsWith(".csv"));
    const text =
      JSON.stringify(findings).replace(/velosplit \d[\d.]*/g, "") + tables.sort().map((name) => readText(out, name));
    assert.equal(createHash("sha256").update(text).digest("hex").slice(0, 16), pin);
  });
}
