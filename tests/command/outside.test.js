import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { coherence, inspect } from "velosplit";
import { attempt, velosplit } from "../support/command.js";
import { denseCounts, layers } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { fileOf, h5adOf, lines } from "../support/formats.js";
import { assertNear, cosine, median, range } from "../support/numbers.js";
import { fitsOf } from "../support/outside.js";
import { generator } from "../support/random.js";

const [counts, halves] = [scratch("counts.h5ad"), scratch()];
velosplit("simulate", "--cells", 300, "--genes", 240, "--depth", 4, "--out", counts);
const shared = ["--seeds", 2, "--markers", 12];
velosplit("split", counts, ...shared, "--out", halves);
const files = readdirSync(halves, { recursive: true }).filter((name) => name.endsWith(".h5ad"));
const fits = await fitsOf(halves, files, "stochastic");
const analysis = [counts, ...shared, "--only", "coherence", "--map", "pca"];

test("split writes halves that add up to the counts, and cuts them to the subsets", async () => {
  assert.equal(files.length, 22);
  const read = (path) => denseCounts(join(halves, path));
  const [whole, first, second, cut] = await Promise.all(
    ["whole/counts", "seed-2/half-1", "seed-2/half-2", "seed-2/control-1/half-1"].map((name) => read(`${name}.h5ad`)),
  );
  assert.equal((await inspect(join(halves, "whole/counts.h5ad"))).checksum, (await inspect(counts)).checksum);
  for (const layer of layers) {
    assert.deepEqual(
      first[layer].map((count, at) => count + second[layer][at]),
      whole[layer],
    );
    assert.deepEqual(
      [...cut[layer]],
      range(300).flatMap((cell) => cut.genes.map((gene) => first[layer][240 * cell + first.genes.indexOf(gene)])),
    );
  }
  assert.deepEqual([cut.cells, cut.groups], [whole.cells, whole.groups]);
});

test("a built-in method that is run from outside stands level with itself in every comparison", () => {
  const out = scratch();
  const sets = fileOf(
    "sets.gmt",
    lines(
      range(8).map((set) => [`set ${set}`, "na", ...range(30).map((gene) => `gene-${30 * set + gene + 1}`)]),
      "\t",
    ),
  );
  velosplit("analyze", ...analysis, "--gene-sets", sets, "--external", `mine=${fits}`, "--out", out);
  const summary = JSON.parse(readText(out, "summary.json"));
  for (const name of ["median", "shuffled_median", "local_median"])
    assertNear(summary.coherence.mine[name], summary.coherence.stochastic[name], 1e-5, name);
  assert.deepEqual(summary.coherence.mine.outside, { gene_rules: ["velocity-genes"], lacking_cells: 0 });
  const { mine, stochastic } = summary.selection.methods;
  for (const means of ["informative_means", "control_means"])
    for (const seed of [0, 1]) assertNear(mine[means][seed], stochastic[means][seed], 1e-5, means);
  assert.deepEqual(summary.selection.within_noise.length, 1);
  assertNear(summary.angles[0].median, 0, 0.1);
  for (const row of parseCsv(readText(out, "genes.csv")))
    assertNear(row.laplacian_mine, row.laplacian_stochastic, 1e-4);

  const pair = scratch();
  velosplit("coherence", ...[1, 2].map((side) => join(fits, `seed-1/half-${side}.h5ad`)), "--out", pair);
  const { external } = JSON.parse(readText(pair, "summary.json")).coherence;
  const [first] = summary.coherence.stochastic.seeds;
  assertNear(external.median, first.median, 1e-5);
  assertNear(external.shuffled_median, first.shuffled_median, 1e-5);
  assertNear(external.local_median, summary.coherence.stochastic.local_median, 0.15);
  assert.deepEqual(Object.keys(parseCsv(readText(pair, "cells.csv"))[0]), [
    "cell",
    "group",
    "coherence_external",
    "shuffled_external",
    "local_external",
  ]);
});

const random = generator(0);
const velocityOf = () =>
  Object.fromEntries(
    range(40).flatMap((cell) => range(8).map((gene) => [[`c${cell}`, `g${gene}`], random.normal() + (gene % 3)])),
  );
const [a, b] = [velocityOf(), velocityOf()];
const [cells, genes] = [range(40).map((cell) => `c${cell}`), range(8).map((gene) => `g${gene}`)];

function fitFile(values, { ownCells = cells, ownGenes = genes, missing = [], flagged, mark } = {}) {
  const velocity = ownCells.flatMap((cell) =>
    ownGenes.map((gene) => (missing.includes(gene) ? Number.NaN : values[[cell, gene]])),
  );
  return h5adOf({ cells: ownCells, genes: ownGenes, velocity }, {}, (file) => {
    if (flagged)
      file
        .get("var")
        .create_dataset({ name: "velocity_genes", data: Int8Array.from(ownGenes, (gene) => flagged.includes(gene)) });
    if (mark) file.create_group("uns").create_dataset({ name: "velosplit_split", data: JSON.stringify(mark) });
  });
}

test("two fits are matched by name, over the genes that the rule gives", async () => {
  const other = { ownCells: cells.slice(3).toReversed(), ownGenes: genes.slice(1).toReversed() };
  const flagged = ["g0", "g2", "g3", "g5"];
  const cases = [
    ["all", {}, genes],
    ["velocity-genes", { flagged }, flagged],
    ["finite", { flagged, missing: ["g7"] }, genes.slice(0, 7)],
    ["all", { flagged }, genes, "all"],
    ["velocity-genes", { flagged, missing: ["g5"] }, flagged.slice(0, 3), "velocity-genes"],
  ];
  for (const [rule, marks, used, externalGenes] of cases) {
    const { findings } = await coherence(fitFile(a, marks), fitFile(b, { ...marks, ...other }), {
      externalGenes,
      name: "own",
    });
    const expected = cells.slice(3).map((cell) =>
      cosine(
        used.map((gene) => a[[cell, gene]]),
        used.map((gene) => (gene === "g0" ? 0 : b[[cell, gene]])),
      ),
    );
    assertNear(findings.coherence.own.replicate.median, median(expected), 1e-6, rule);
    assert.deepEqual([findings.outside.own.rules, findings.outside.own.lackingCells], [[rule], 3]);
  }
});

test("fits that do not belong together are refused, and nothing is written", async () => {
  const out = scratch("results");
  const refusal = (...args) => {
    const { status, stderr } = attempt(...args, "--out", out);
    assert.deepEqual([status, existsSync(out)], [2, false], stderr);
    return stderr;
  };
  const marked = (values, path) => fitFile(values, { mark: { checksum: "0", seed: 0, dispersion: "paper", path } });
  assert.match(refusal("coherence", fitFile(a), fitFile(a)), /the same velocities/);
  assert.match(refusal("coherence", fitFile(a), counts), /no layer named velocity/);
  assert.match(refusal("coherence", fitFile(a), join(fits, files[0])), /share only 0 cells/);
  assert.match(
    refusal("coherence", marked(a, "seed-1/half-1.h5ad"), marked(b, "seed-2/half-2.h5ad")),
    /not the two halves of one split/,
  );
  assert.match(refusal("coherence", fitFile(a), fitFile(b), "--name", "constructor"), /cannot be named/);
  assert.match(refusal("analyze", ...analysis, "--external", `stochastic=${fits}`), /name of a chosen built-in one/);
  assert.match(
    refusal("analyze", ...analysis, "--seeds", 3, "--external", `mine=${fits}`),
    /lack "seed-3\/half-1.h5ad"/,
  );
  assert.match(
    refusal("analyze", ...analysis, "--markers", 9, "--external", `mine=${fits}`),
    /not this analysis's (informative|control-.) genes/,
  );
  assert.match(
    refusal("analyze", ...analysis, "--seed", 1, "--external", `mine=${fits}`),
    /split with --seed 0|control-. genes/,
  );
  assert.match(refusal("split", counts, "--markers", 200), /need \d+ controls/);
});

test("an outside method without subsets or a whole fit keeps its coherence, and says what it lacks", () => {
  const [some, out] = [scratch(), scratch()];
  cpSync(fits, some, { recursive: true });
  for (const folder of ["whole", "seed-2/control-1"]) rmSync(join(some, folder), { recursive: true });
  const { status, stderr } = attempt("analyze", ...analysis, "--external", `mine=${some}`, "--out", out);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /Coherence, mine: median 0\.\d+.*score, mine: none\. .*lack seed-2\/control-1\/half-1/s);
});
