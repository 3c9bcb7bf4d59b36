// Moving code changes no bit of a result. A change to a pin is deliberate, and its commit says why.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { analyze } from "velosplit";
import { parseCsv, readText, scratch } from "../support/files.js";

const simulation = { cells: 300, genes: 120, depth: 6, donors: 3 };
const quick = { seeds: 2, resamples: 4, refits: 2 };
const trained = { seeds: 1, topGenes: 30, map: "pca", only: ["coherence", "direction"] };
const pins = [
  [{}, "bde81b3532002e7f"],
  [
    { methods: ["steady-state", "stochastic"], dispersion: "paper", markers: 6, leaveOut: ["Young A"] },
    "fa9696e6ab6bc4be",
  ],
  [{ lineage: ["Progenitor,Transition"], batch: "donor", trajectory: "curves", seed: 7 }, "a46ad5fc433aae79"],
  [
    { donors: "donor", perturbation: "donors", trajectory: "velocity", time: "donor", maxCells: 250 },
    "f740245ebde732fa",
  ],
  [{ methods: ["dynamical"], topGenes: 40, seeds: 1, perturbation: "halves", rootGene: "gene-3" }, "2decd82eaff92bab"],
  [{ ...trained, methods: ["unitvelo", "sctour"], root: "Progenitor" }, "a41b063607dae4f7"],
  [{ ...trained, methods: ["velovi"] }, "2d38c68ca25d38ae"],
];

const inKeyOrder = (_, part) =>
  part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;

for (const [options, pin] of pins) {
  test(`the tables and findings of ${JSON.stringify(options)} are as pinned`, async () => {
    const out = scratch();
    await analyze({ simulation }, { ...quick, ...options, out });
    const { version: _, options: __, ...findings } = JSON.parse(readText(out, "summary.json"));
    const tables = readdirSync(out).filter((name) => name.endsWith(".csv"));
    const text = JSON.stringify(
      [findings, tables.sort().map((name) => parseCsv(readText(out, name)))],
      inKeyOrder,
    ).replace(/velosplit \d[\d.]*/g, "");
    assert.equal(createHash("sha256").update(text).digest("hex").slice(0, 16), pin);
  });
}
