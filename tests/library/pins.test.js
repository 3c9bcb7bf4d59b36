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
  [{}, "96fd70072e0f28b0"],
  [
    { methods: ["steady-state", "stochastic"], dispersion: "paper", markers: 6, leaveOut: ["Young A"] },
    "be7c0ad0f3d928bb",
  ],
  [{ lineage: ["Progenitor,Transition"], batch: "donor", trajectory: "curves", seed: 7 }, "3db471e65d6d2eb6"],
  [
    { donors: "donor", perturbation: "donors", trajectory: "velocity", time: "donor", maxCells: 250 },
    "1d3eedb44f0d1441",
  ],
  [{ methods: ["dynamical"], topGenes: 40, seeds: 1, perturbation: "halves", rootGene: "gene-3" }, "2fa72f8fe972132a"],
  [{ ...trained, methods: ["unitvelo", "sctour"], root: "Progenitor" }, "1065ae2cb7fa94f6"],
  [{ ...trained, methods: ["velovi"] }, "470d30fcb11c3b2a"],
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
