import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { analyze, open } from "velosplit";
import { denseCounts, small, using } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { assertAbove, assertNear, mean, median, pearson, range, sum } from "../support/numbers.js";

const base = { only: ["pseudotime"], refits: 10, map: "pca" };
const simulated = (scenario, more) => ({ simulation: { scenario, cells: 800, genes: 300, ...more } });
const lineage = await open(simulated("lineage"));
after(() => lineage.close());

const on = async (data, options) => (await data.analyze({ ...base, ...options })).findings.pseudotime;
const of = (input, options) => using(input, (data) => on(data, options));
const calm = { failed: 0, disconnected: 0, reversed: 0, rootMoved: 0, branchGained: 0, branchLost: 0 };
const inGroup = (values, { tree }, name) => values.filter((_, cell) => tree.names[tree.group[cell]] === name);

function frequencies({ tree: { edges, names } }) {
  return Object.fromEntries(
    [...edges.from].map((from, at) => [`${names[from]}-${names[edges.to[at]]}`, edges.frequency[at]]),
  );
}

for (const trajectory of ["diffusion", "tree", "curves", "velocity"]) {
  test(`${trajectory}: a dense lineage is stable, and runs from the inferred root through the true stages`, async () => {
    const found = await on(lineage, { trajectory, refits: 20 });
    const { root, rank, rankLow, rankHigh, held, tree } = found;
    assert.deepEqual([root.rule, tree.names[root.group], found.diagnostics], ["inferred", "Progenitor", calm]);
    for (const [stage, name] of tree.names.entries())
      assertNear(median(inGroup(rank, found, name)), (stage + 0.5) / 4, 0.05);
    assertAbove(found.spearmanMedian, 0.98);
    assert.deepEqual(frequencies(found), { "Progenitor-Transition": 1, "Transition-Young": 1, "Young-Mature": 1 });
    assert.deepEqual([...new Set(found.shared)], [640]);
    assertNear(mean(held), 0.8 * 20, 1e-6);
    assertAbove(mean(rank.map((value, cell) => Number(rankLow[cell] <= value && value <= rankHigh[cell]))), 0.75);
  });
}

test("a branching tree has a lineage to each fate, through its own young cells", async () => {
  const { tree, within } = await of(simulated("branching"), { trajectory: "curves", root: "Progenitor" });
  assert.deepEqual(
    tree.lineages.map(({ nodes }) => [...nodes].slice(-2).map((node) => tree.names[node])),
    ["A", "B", "C"].map((fate) => [`Young ${fate}`, `Mature ${fate}`]),
  );
  for (const [at, { cells }] of within.lineages.entries()) {
    const { nodes, time } = tree.lineages[at];
    assert.deepEqual(
      [...cells],
      range(800).filter((cell) => nodes.includes(tree.group[cell])),
    );
    assert.equal(time.filter(Number.isFinite).length, cells.length);
  }
});

test("a fate that one donor holds is a branch lost without that donor", async () => {
  const counts = await denseCounts(simulated("branching"));
  const metadata = scratch("donors.csv");
  const donor = (cell) => (counts.groups[cell] === "Mature A" || counts.groups[cell] === "Young A" ? 2 : cell % 2);
  writeFileSync(metadata, ["cell,donor", ...counts.cells.map((name, cell) => `${name},${donor(cell)}`)].join("\n"));
  const options = { ...base, metadata, root: "Progenitor", perturbation: "donors", donors: "donor", refits: 12 };
  const { refits, tree } = (await analyze({ counts }, options)).findings.pseudotime;
  const fated = counts.groups.indexOf("Mature A");
  const without = refits.filter(({ rank }) => rank && Number.isNaN(rank[fated]));
  assertAbove(without.length, 1);
  for (const { lost, gained } of without)
    assert.deepEqual([lost.map((node) => tree.names[node]), gained], [["Mature A"], []]);
});

test("groups that miss most cells give way to clusters", async () => {
  const counts = await denseCounts(simulated("lineage"));
  counts.groups = counts.groups.map((name) => (name === "Young" ? name : undefined));
  const [found, truth] = [await of({ counts }, { trajectory: "tree" }), await on(lineage)];
  assert.ok(found.tree.clustered);
  assertAbove(pearson(found.rank, truth.rank), 0.95);
});

test("a thin bridge is a rare edge, with wide rank intervals beside it", async () => {
  const found = await of(simulated("bridge"), { root: "Progenitor", refits: 30 });
  const { "Transition-Young": bridge, ...others } = frequencies(found);
  assert.deepEqual(others, { "Progenitor-Transition": 1, "Young-Mature": 1 });
  assert.ok(bridge > 0 && bridge < 0.75, `the bridge's frequency is ${bridge}`);
  assertNear(found.diagnostics.disconnected, 30 * (1 - bridge), 1e-4);
  assert.deepEqual([found.diagnostics.branchGained, found.diagnostics.branchLost], [0, 0]);
  const width = (result, name) => median(inGroup(result.spread.cell, result, name));
  assertAbove(width(found, "Transition"), 5 * width(await on(lineage, { root: "Progenitor" }), "Transition"));
  assertAbove(width(found, "Transition"), 2 * width(found, "Mature"));
});

test("two clouds are reported as disconnected, and the far one has no rank by any method", () =>
  using(simulated("islands"), async (data) => {
    for (const trajectory of ["diffusion", "tree", "curves", "velocity"]) {
      const found = await on(data, { trajectory, root: "Progenitor", refits: 3 });
      const far = [...found.tree.group.keys()].filter((cell) => found.tree.group[cell] >= 2);
      assert.deepEqual([found.components, found.unreachable, found.diagnostics.disconnected], [2, far.length, 3]);
      assert.ok(far.every((cell) => Number.isNaN(found.rank[cell]) && found.held[cell] === 0));
      assert.deepEqual(Object.keys(frequencies(found)), ["Progenitor-Transition", "Young-Mature"]);
    }
  }));

test("a structureless cloud is unstable, and a lineage without groups is not", async () => {
  const noise = await of(simulated("no-dynamics"));
  const { groups: _, ...counts } = await denseCounts(simulated("lineage"));
  const ordered = await of({ counts }, { clusters: 5 });
  assert.ok(noise.tree.clustered && ordered.tree.clustered);
  assert.ok(noise.spearmanMedian < 0.8 && noise.tree.jaccardMedian < 0.6);
  assertAbove(noise.spread.median, 5 * ordered.spread.median);
  assert.deepEqual([ordered.tree.jaccardMedian, ordered.tree.lineages.length, ordered.within.groups.length], [1, 1, 5]);
});

test("within a group, its cells are ranked among themselves", async () => {
  const { within, refits, time, spearmanMedian } = await on(lineage, { root: "Progenitor" });
  const ranks = (values) => values.map((value) => values.filter((other) => other < value).length);
  for (const { cells, spearman, shared } of within.groups) {
    const both = [...cells].filter((cell) => !Number.isNaN(refits[2].rank[cell]));
    assert.equal(shared[2], both.length);
    assertNear(
      spearman[2],
      pearson(...[time, refits[2].rank].map((all) => ranks(both.map((cell) => all[cell])))),
      1e-4,
    );
  }
  assert.ok(within.groups[0].spearmanMedian < spearmanMedian - 0.05);
  assert.deepEqual(
    within.lineages[0].spearman,
    Float32Array.from(refits, ({ spearman }) => spearman),
  );
});

test("a bootstrap counts each drawn cell once", async () => {
  const { refits, held, spearmanMedian } = await on(lineage, { perturbation: "bootstrap" });
  assertNear(mean(refits.map(({ drawn }) => drawn)) / 800, 1 - 1 / Math.E, 0.015);
  assert.equal(sum(held), sum(refits.map(({ drawn }) => drawn)));
  assertAbove(spearmanMedian, 0.98);
});

test("donors are drawn whole, and never all of them", async () => {
  const { refits } = await of(simulated("lineage", { donors: 3, cells: 600 }), {
    perturbation: "donors",
    donors: "donor",
  });
  const drawn = refits.map(({ rank }) =>
    range(3).map((donor) => rank.filter((value, cell) => cell % 3 === donor && value >= 0).length),
  );
  assert.ok(drawn.every((counts) => counts.includes(0) && counts.every((count) => count % 200 === 0)));
  assertAbove(new Set(drawn.map(String)).size, 3);
  assert.deepEqual(
    refits.map(({ number }) => number - 1),
    range(10),
  );
});

test("halves keep every cell, and agree less as the counts get shallower", async () => {
  const options = { perturbation: "halves", trajectory: "curves", root: "Progenitor", refits: 4 };
  const [deep, shallow] = [await on(lineage, options), await of(simulated("lineage", { depth: 0.3 }), options)];
  assert.deepEqual([[...new Set(deep.shared)], deep.betweenHalves.spearman.length], [[800], 2]);
  assertAbove(shallow.betweenHalves.displacementMedian, 1.5 * deep.betweenHalves.displacementMedian);
  assertAbove(shallow.betweenHalves.displacementMedian, 1.3 * shallow.displacementMedian);
  assertAbove((await on(lineage, { ...options, holdPreprocessing: true })).spearmanMedian, 0.98);
});

test("with preprocessing held fixed, no edge between two drawn cells is lost", async () => {
  const [held, refitted] = [await on(lineage, { holdPreprocessing: true }), await on(lineage)];
  assertAbove(mean(held.cellTree.frequency), 0.999);
  assertNear(held.cellTree.jaccardMedian, 0.8, 0.05);
  assert.ok(mean(refitted.cellTree.frequency) < 0.8);
  const edges = await lineage.cellEdges(base);
  assert.deepEqual(edges.frequency.filter((_, at) => edges.inReference[at]).sort(), refitted.cellTree.frequency);
  const bothDrawn = (at) => refitted.refits.filter(({ rank }) => rank[edges.from[at]] + rank[edges.to[at]] >= 0).length;
  assert.deepEqual([...edges.of], [...edges.of.keys()].map(bothDrawn));
});

test("a root cell is honoured, and results name it by its row alone", async () => {
  const forward = await on(lineage, { root: "Progenitor" });
  const last = forward.rank.indexOf(1);
  const { findings, options } = await lineage.analyze({ ...base, rootCell: `CELL-${last + 1}` });
  const { root, rank, refits } = findings.pseudotime;
  assert.deepEqual([root.rule, root.cell, rank[last], options.rootCell], ["cell", last, 0, `#${last + 1}`]);
  assert.ok(pearson(rank, forward.rank) < -0.9);
  assert.ok(refits.some((refit) => refit.root !== last));
  for (const refit of refits) assert.equal(refit.root === last, refit.rank[last] === 0);
  assertAbove(Math.min(...refits.map((refit) => forward.rank[refit.root])), 0.8);
});

test("a marker gene roots the order where it is highest, and a reversed refit is counted unflipped", async () => {
  const counts = await denseCounts(simulated("lineage"));
  const { rank } = await on(lineage, { root: "Progenitor" });
  const depth = range(800).map((cell) => sum(counts.spliced.subarray(cell * 300 + 3, (cell + 1) * 300)));
  const mark = (gene, isOn) => {
    for (const cell of range(800))
      counts.spliced[cell * 300 + gene] = isOn(rank[cell]) ? Math.round(depth[cell] / 100) : 0;
  };
  mark(0, (place) => place > 0.4 && place < 0.45);
  mark(1, (place) => place > 0.75 || place < 0.25);
  mark(2, () => false);
  await using({ counts }, async (data) => {
    const middle = await on(data, { rootGene: "gene-1" });
    assert.equal(middle.root.rule, "gene");
    assertNear(rank[middle.root.cell], 0.425, 0.03);
    const twoEnded = await on(data, { rootGene: "gene-2" });
    assertAbove(Math.abs(rank[twoEnded.root.cell] - 0.5), 0.25);
    assert.deepEqual(twoEnded.diagnostics, calm);
    const { diagnostics, spearman } = await on(data, {
      rootGene: "gene-2",
      redoRoot: true,
      perturbation: "halves",
      refits: 20,
    });
    const reversed = spearman.filter((value) => value < -0.9).length;
    assertAbove(reversed, 1);
    assert.deepEqual([diagnostics.reversed, diagnostics.rootMoved], [reversed, reversed]);
    await assert.rejects(on(data, { rootGene: "gene-3" }), /no spliced counts/);
  });
});

test("a root that is inferred in every refit wanders where there is no direction", () =>
  using(simulated("resting-states", { cells: 400 }), async (data) => {
    const roots = async (redoRoot) => {
      const { refits, rank } = await on(data, { redoRoot, methods: ["steady-state"] });
      return mean(refits.map(({ root }) => rank[root]));
    };
    assertAbove(await roots(true), 2 * (await roots(false)));
  }));

test("velocity pseudotime ends in the chosen group", async () => {
  const { end, tree } = await on(lineage, { trajectory: "velocity", end: "Young", refits: 1 });
  assert.equal(tree.names[tree.group[end]], "Young");
});

test("refits that fail are counted with their cause, and give no ranks", async () => {
  const found = await of(small, { refits: 3, fraction: 0.1, neighbours: 50 });
  assert.deepEqual(found.diagnostics, { ...calm, failed: 3 });
  assert.match(found.refits[0].failure, /cells, 40, is too few/);
  assert.ok(Number.isNaN(found.spearmanMedian) && found.rankLow.every(Number.isNaN));
});

test("choices that do not suit each other or the data are refused", async () => {
  for (const [options, message] of [
    [{ root: "Young", rootGene: "gene-1" }, /only one root/],
    [{ rootCell: "#801" }, /no cell "#801"/],
    [{ rootCell: "" }, /no cell ""/],
    [{ rootGene: "Sox9" }, /no gene named "Sox9"/],
    [{ end: "Beta" }, /no group named "Beta"/],
    [{ root: "Young", end: "young" }, /is the root group/],
    [{ perturbation: "donors" }, /needs their column/],
  ])
    await assert.rejects(on(lineage, options), { name: "InputError", message });
});

test("the three comparisons vary one thing each, and reach the files whatever the workers", async () => {
  const options = { ...base, refits: 4, root: "Progenitor", compare: ["fractions", "parameters", "trajectories"] };
  const [out, again] = [scratch(), scratch()];
  const input = simulated("lineage", { cells: 400 });
  const { pseudotime, comparisons } = (await analyze(input, { ...options, out })).findings;
  const { fractions, parameters, trajectories } = comparisons;
  assert.deepEqual(fractions.find(({ fraction }) => fraction === 0.8).spearman, pseudotime.spearman);
  for (const { fraction, shared } of fractions) assert.equal(shared[0], Math.round(400 * fraction));
  assertAbove(fractions[0].displacementMedian, 2 * fractions.at(-1).displacementMedian);
  const unchanged = parameters.filter(({ displacement }) => displacement === 0);
  assert.deepEqual(
    unchanged.map(({ neighbours, components }) => [neighbours, components]),
    [[30, 30]],
  );
  assert.equal(trajectories.pairs.filter(({ spearman }) => spearman > 0.9 && spearman < 1).length, 6);

  await analyze(input, { ...options, out: again, workers: 1 });
  for (const name of ["summary.json", "cells.csv", "pseudotime-refits.csv", "pseudotime-edges.csv"])
    assert.equal(readText(out, name), readText(again, name));
  const summary = JSON.parse(readText(out, "summary.json")).pseudotime;
  assert.deepEqual([summary.comparisons.parameters.length, summary.fewest_shared_cells], [16, 320]);
  assertNear(
    median(parseCsv(readText(out, "pseudotime-refits.csv")).map((row) => row.pairwise)),
    summary.pairwise_median,
    1e-6,
  );
  const edges = parseCsv(readText(out, "pseudotime-edges.csv")).filter((row) => row.in_full_fit);
  assert.deepEqual([edges.length, edges[0].from], [3 + 399, "Mature"]);
  const cells = parseCsv(readText(out, "cells.csv"));
  assert.equal(cells.filter((row) => row.group_rank === 0).length, 4);
  assert.ok(cells.every((row) => row.rank === row.rank_diffusion && row.rank === row.lineage_Mature_rank));

  await analyze(input, { only: ["coherence"], seeds: 1, map: "pca", out });
  assert.throws(() => readText(join(out, "pseudotime-edges.csv")), /ENOENT/);
});
