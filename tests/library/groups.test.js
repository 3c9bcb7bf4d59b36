// Which cells are analysed, and under which groups.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import h5wasm from "h5wasm/node";
import { analyze, InputError, inspect } from "velosplit";
import { denseCounts, layers } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { barcode, fileOf, h5adOf, lines, loomOf, someCells } from "../support/formats.js";
import { range, sum } from "../support/numbers.js";
import { generator } from "../support/random.js";

const { groups, ...simulated } = await denseCounts({ simulation: { cells: 400, genes: 120, depth: 8 } });
const counts = { ...simulated, cells: range(400).map(barcode) };
const quick = { only: ["coherence"], seeds: 1, map: "pca" };
const tree = { only: ["pseudotime"], trajectory: "tree", root: "Progenitor", refits: 2, map: "pca" };
const { uniform } = generator(1);

/** Keeps each molecule with a chance that depends on its cell and layer. */
function thinned(own, chance) {
  const thin = (layer) =>
    own[layer].map((value, at) => {
      const kept = chance(Math.floor(at / own.genes.length), layer);
      return kept === 1 ? value : sum(range(value).map(() => Number(uniform() < kept)));
    });
  return { ...own, ...Object.fromEntries(layers.map((layer) => [layer, thin(layer)])) };
}

async function written(input, options) {
  const out = scratch();
  const results = await analyze(input, { ...options, out });
  return { ...results, out, summary: JSON.parse(readText(out, "summary.json")) };
}

test("a shallow sample or cell type keeps its cells, and the losses are given by group", async () => {
  const halves = [0, 200].map((first) =>
    someCells(
      counts,
      range(200).map((cell) => first + cell),
    ),
  );
  const samples = [
    loomOf("deep.loom", halves[0]),
    loomOf(
      "shallow.loom",
      thinned(halves[1], () => 1 / 15),
    ),
  ];
  assert.ok((await analyze(samples, quick)).leftOut.shallow <= 4);

  const failed = groups.indexOf("Transition");
  const own = thinned(counts, (cell) => (cell === failed ? 0.01 : groups[cell] === "Progenitor" ? 1 / 15 : 1));
  const { summary } = await written({ counts: { ...own, groups } }, quick);
  const had = (name) => groups.filter((group) => group === name).length;
  assert.ok(summary.group_cells.Progenitor >= had("Progenitor") - 2);
  assert.equal(summary.group_cells.Transition, had("Transition") - 1);
  assert.deepEqual(
    summary.shallow_cells_from.find(({ group }) => group === "Transition"),
    { group: "Transition", lost: 1, of: had("Transition") },
  );
});

test("two stray cells are set aside by name, and leave the tree as it was", async () => {
  const strays = ["Progenitor", "Mature B"].map((name) => groups.indexOf(name));
  const paired = groups.map((name, cell) => (strays.includes(cell) ? "Pair" : name));
  const [before, after] = await Promise.all(
    [groups, paired].map((own) => written({ counts: { ...counts, groups: own } }, tree)),
  );
  assert.deepEqual(after.summary.groups_set_aside, ["Pair"]);
  assert.deepEqual(after.summary.pseudotime.tree.lineages, before.summary.pseudotime.tree.lineages);
});

test("the user's groups stand with labels missing, as Loupe's, or sixty at once; computed ones say what they are", async () => {
  const plain = h5adOf(counts);
  const tableOf = (name, label) =>
    fileOf("a.csv", lines([["Barcode", name], ...counts.cells.map((cell, at) => [`${cell}-1`, label(at)])]));
  const gaps = await written(plain, {
    ...tree,
    metadata: tableOf("cell_type", (cell) => (cell % 3 ? groups[cell] : "NA")),
  });
  assert.ok(gaps.summary.pseudotime.tree.lineages.flat().every((name) => groups.includes(name)));
  for (const [name, label] of [
    ["Graph-based", (cell) => `Cluster ${cell % 4}`],
    ["leiden", (cell) => cell % 60],
  ])
    assert.equal((await analyze(plain, { ...quick, metadata: tableOf(name, label) })).groups.column, name);
  const { summary } = await written(plain, { ...tree, root: undefined, rootCell: "#1" });
  assert.ok(summary.pseudotime.tree.lineages.flat().every((name) => /^k-means \d+$/.test(name)));
});

test("a missing coordinate costs one cell", async () => {
  const rows = counts.cells.map((name, cell) => [name, cell === 7 ? "NA" : cell / 10, (cell * cell) % 97]);
  const embedding = fileOf("umap.csv", lines([["", "UMAP_1", "UMAP_2"], ...rows]));
  const { summary, findings } = await written(h5adOf(counts), { ...quick, map: undefined, embedding });
  assert.deepEqual([summary.unplaced_cells, findings.cells.index.length, findings.map.name], [1, 399, "X_umap"]);
});

test("commas and slashes work in every option and export, and the .h5ad has every column of the tables", async () => {
  const renamed = groups.map((name) => ({ Progenitor: "2,0", Transition: "2,1" })[name] ?? name.replace(" ", "/"));
  const metadata = fileOf(
    "a.csv",
    lines([["", "CD4/CD8"], ...counts.cells.map((name, cell) => [name, `"${renamed[cell]}"`])]),
  );
  const options = {
    groups: "CD4/CD8",
    lineage: ['"2,0","2,1",Young/A'],
    root: "2,0",
    drop: ["Mature/C"],
    trajectory: "curves",
  };
  const { summary, out } = await written(h5adOf(counts), {
    ...options,
    metadata,
    seeds: 1,
    refits: 2,
    resamples: 3,
    map: "pca",
    h5ad: true,
  });
  assert.deepEqual(
    summary.lineage.boundaries.map(({ from }) => from),
    ["2,0", "2,1"],
  );
  const file = new h5wasm.File(join(out, "results.h5ad"), "r");
  for (const [table, place] of [
    ["cells.csv", "obs"],
    ["genes.csv", "var"],
  ]) {
    const wanted = Object.keys(parseCsv(readText(out, table))[0]).slice(1);
    const stored = file.get(place).keys();
    assert.deepEqual(
      wanted.filter((name) => !stored.includes(`velosplit_${name.replaceAll("/", "_")}`)),
      [],
    );
  }
  file.close();
});

test("next to no unspliced molecules are named as the cause", async () => {
  await assert.rejects(
    analyze(
      { counts: thinned(counts, (_, layer) => (layer === "spliced" ? 1 : 0.003)) },
      { ...quick, minSharedCounts: 2000 },
    ),
    (error) =>
      error instanceof InputError &&
      /^Only 0\.\d+% of the molecules are unspliced.*Probe-based/.test(error.message) &&
      !/Lower|min-r2/.test(error.message),
  );
});

test("raw layers go before normalised ones beside them", async () => {
  const [spliced, unspliced] = layers.map((layer) => counts[layer].map((value) => value * 0.731));
  const found = await inspect(
    h5adOf({ ...counts, spliced, unspliced, spliced_raw: counts.spliced, unspliced_raw: counts.unspliced }),
  );
  assert.equal(found.spliced_total, sum(counts.spliced));
});
