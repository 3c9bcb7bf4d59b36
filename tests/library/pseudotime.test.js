import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "velosplit";
import { small } from "../support/counts.js";
import { assertAbove, assertNear, mean, median, range } from "../support/numbers.js";

test("pseudotime runs from the inferred root through the true stages", async () => {
  const { findings, groups } = await analyze(
    { simulation: { scenario: "lineage", cells: 800, genes: 300 } },
    { only: ["pseudotime"], refits: 20, map: "pca" },
  );
  const { root, rank, rankLow, rankHigh, held, spearman, failures } = findings.pseudotime;
  assert.deepEqual(
    [root.rule, groups.names[root.group], failures, spearman.length],
    ["inferred", "Progenitor", [], 20],
  );
  for (const stage of range(4))
    assertNear(median(rank.filter((_, cell) => findings.cells.group[cell] === stage)), (stage + 0.5) / 4, 0.05);
  assertNear(mean(held), 0.8 * 20, 1e-6);
  assertAbove(mean(rank.map((value, cell) => Number(rankLow[cell] <= value && value <= rankHigh[cell]))), 0.75);
});

test("an order through noise is far less stable than one along a lineage", async () => {
  const stability = async (scenario) =>
    (await analyze({ simulation: { ...small.simulation, scenario } }, { only: ["pseudotime"], refits: 8, map: "pca" }))
      .findings.pseudotime;
  const [lineage, noise] = [await stability("lineage"), await stability("no-dynamics")];
  assertAbove(lineage.spearmanMedian, 0.98);
  assertAbove(noise.spread.median, 5 * lineage.spread.median);
});

test("refits that fail are counted with their cause, and give no ranks", async () => {
  const { pseudotime } = (await analyze(small, { only: ["pseudotime"], refits: 3, fraction: 0.1, neighbours: 50 }))
    .findings;
  assert.equal(pseudotime.failures.length, 3);
  assert.match(pseudotime.failures[0], /cells, 40, is too few/);
  assert.ok(Number.isNaN(pseudotime.spearmanMedian) && pseudotime.rankLow.every(Number.isNaN));
});
