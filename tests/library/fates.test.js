import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, openReport, pack } from "velosplit";
import { smallShares, unstructured } from "../calibration/unstructured.js";
import { attempt } from "../support/command.js";
import { denseCounts, using } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { assertAbove, assertNear, auc, mean, range, sum } from "../support/numbers.js";

const quick = { map: "pca", seeds: 2, refits: 3 };
const simulation = { scenario: "branching", cells: 1000, genes: 300, depth: 4 };
const fates = ["A", "B", "C"];
const mature = fates.map((fate) => `Mature ${fate}`);

const out = scratch();
const results = await analyze({ simulation }, { ...quick, only: ["fates", "trends", "pseudotime", "direction"], out });
const summary = JSON.parse(readText(out, "summary.json"));
const [cells, genes, drivers] = ["cells", "genes", "drivers"].map((name) => parseCsv(readText(out, `${name}.csv`)));

test("the three ends of a branching lineage are proposed, and are the tips of its tree", () => {
  const states = summary.fates.terminal_states;
  assert.deepEqual(
    states.map(({ group, verdict, flow_from }) => [group, verdict, flow_from]),
    fates.map((fate) => [`Mature ${fate}`, "supported", [`Young ${fate}`]]),
  );
  for (const { found_in_halves, found_in_subsamples } of states)
    assert.deepEqual([found_in_halves, found_in_subsamples], [4, 3]);
  assert.equal(summary.pseudotime.tree.kind, "lineages");
  assert.deepEqual(
    summary.pseudotime.tree.lineages,
    fates.map((fate) => ["Progenitor", "Transition", `Young ${fate}`, `Mature ${fate}`]),
  );
  assert.ok(mature.every((name) => `lineage_${name}_rank` in cells[0]));
});

test("young cells' true fates are recovered, with chances that add up to 1 and lie in their ranges", () => {
  const young = cells.filter(({ group }) => group.startsWith("Young"));
  for (const fate of fates) {
    const column = `fate_Mature ${fate}`;
    const of = (isOwn) => young.filter(({ group }) => group.endsWith(fate) === isOwn).map((cell) => cell[column]);
    assertAbove(auc(of(true), of(false)), 0.9, column);
    const drawn = young.filter((cell) => cell[`${column}_low`] !== null);
    assert.ok(drawn.every((cell) => cell[`${column}_low`] <= cell[`${column}_high`]));
    assertNear(mean(drawn.map((cell) => (cell[`${column}_low`] + cell[`${column}_high`]) / 2 - cell[column])), 0, 0.05);
  }
  for (const cell of cells) assertNear(sum(mature.map((name) => cell[`fate_${name}`])), 1, 0.001);
});

test("cells before the branch have not parted, and a group that holds two branches has", async () => {
  assert.ok(Object.values(summary.fates.groups).every(({ splits }) => !splits));
  assert.match(readText(out, "fates.txt"), /no evidence that Transition has already split/);
  const counts = await denseCounts({ simulation });
  const groups = counts.groups.map((group) => (/^Young [AB]/.test(group) ? "Young" : group));
  const mixed = scratch();
  await analyze(
    { counts: { ...counts, groups } },
    { ...quick, only: ["fates"], terminal: [mature.join(",")], out: mixed },
  );
  assert.match(
    readText(mixed, "fates.txt").split("\n")[0],
    /Young splits: of its \d+ cells, \d+ stay committed to Mature A and \d+ to Mature B/,
  );
});

test("a fate's leading drivers are highest in its own cells, and genes that change have a trend", async () => {
  const counts = await denseCounts({ simulation });
  const shareIn = (gene, group) => {
    const rows = range(simulation.cells).filter((cell) => counts.groups[cell] === group);
    const row = (cell) => counts.spliced.subarray(cell * simulation.genes, (cell + 1) * simulation.genes);
    return sum(rows.map((cell) => row(cell)[counts.genes.indexOf(gene)])) / sum(rows.map((cell) => sum(row(cell))));
  };
  for (const fate of mature) {
    for (const { gene, adjusted_p, top_50 } of drivers.filter((row) => row.fate === fate).slice(0, 3)) {
      assert.ok(adjusted_p < 0.001 && top_50 === 1);
      for (const other of mature) assert.ok(shareIn(gene, fate) >= shareIn(gene, other));
    }
  }
  const fourfold = genes.filter(({ gene }) => {
    const [early, late] = ["Progenitor", "Mature A"].map((group) => shareIn(gene, group));
    return Math.max(early, late) > Math.max(0.002, 4 * Math.min(early, late));
  });
  assertAbove(fourfold.length, 10);
  assertAbove(mean(fourfold.map(({ trend_adjusted_p }) => trend_adjusted_p <= 0.05)), 0.9);
});

test("a report keeps the fates, and any gene's trend can be had from the counts", async () => {
  const { findings } = (await openReport(`${out}/report.html`)).results;
  assert.deepEqual(findings.fates.fates, results.findings.fates.fates);
  const { genes: drawn, lineages } = findings.trends.curves;
  const own = await using({ simulation }, (data) => data.trend(`gene-${drawn[2] + 1}`, results.options));
  assert.deepEqual(own.lineages[1].unspliced.mean[0], lineages[1].unspliced.mean[2]);
});

test("at rest no terminal state is proposed, and the tree is only adjacency", async () => {
  for (const scenario of ["resting-types", "resting-states", "no-dynamics"]) {
    const folder = scratch();
    const input = { simulation: { ...simulation, scenario, cells: 600 } };
    await analyze(input, { ...quick, only: ["fates", "pseudotime"], out: folder });
    const { fates: found, pseudotime } = JSON.parse(readText(folder, "summary.json"));
    assert.deepEqual(found.terminal_states, []);
    assert.match(
      found.sentence,
      found.directed ? /proposed: no group both/ : /proposed: the velocities have no directed signal/,
    );
    assert.equal(pseudotime.tree.kind, "adjacency");
    assert.equal(readText(folder, "drivers.csv").trim(), "fate,gene,effect,p,adjusted_p,top_50,beyond_rest");
  }
});

test("with no structure, the tests across halves find nothing where the usual ones find much", async () => {
  const found = await smallShares(unstructured({ cells: 600, genes: 300, size: 3, spread: 0.7, seed: 1 }), {
    seeds: 2,
  });
  for (const { share, called, usualShare } of [found.trends, found.drivers]) {
    assert.ok(share <= 0.06 && called === 0, `${share} below 0.05, and ${called} called`);
    assertAbove(usualShare, 0.1);
  }
  assert.equal(found.fates.isDirected, false);
});

test("terminal states that do not suit the data are refused before any work", () =>
  using({ simulation: { ...simulation, cells: 300 } }, async (data) => {
    const refusals = [
      [{ terminal: ["Mature A,Old"] }, /no group named "Old"/],
      [{ terminal: ["mature a"], root: "Mature A" }, /cannot be terminal.*it is the root/],
      [{ terminal: ["Mature A"], drop: ["Mature A"] }, /needs 10 analysed cells/],
      [{ terminal: mature, keep: mature }, /no cells would be left/],
    ];
    for (const [options, message] of refusals)
      await assert.rejects(data.analyze(options), { name: "InputError", message });
    assert.equal(data.timings.preprocess, undefined);
  }));

test("a lineage has no arrow against a called flow, and no group's name takes another's column", async () => {
  const counts = await denseCounts({ simulation });
  const renamed = { "Mature A": "A", "Mature C": "A_low" };
  const groups = counts.groups.map((group) => renamed[group] ?? group);
  const [file, folder] = [scratch("renamed.velosplit"), scratch()];
  await pack({ counts: { ...counts, groups } }, { out: file });
  const flags = "--only pseudotime --seeds 1 --refits 2 --map pca --terminal A,A_low".split(" ");
  const { stdout, stderr } = attempt("analyze", file, ...flags, "--root", "Mature B", "--out", folder);
  assert.match(stdout + stderr, /Lineage: Mature B – Young B \(the flow runs the other way\)/);
  const row = parseCsv(readText(folder, "cells.csv")).find(
    (cell) => cell.group === "A_low" && cell.fate_A_low !== null,
  );
  assert.deepEqual([row.fate_A_low, row["fate_(A_low)"]], [0, 1]);
});
