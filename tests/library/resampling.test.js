import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "velosplit";
import { fittedGenes, small, using } from "../support/counts.js";
import { assertAbove, assertNear, mean, median, range } from "../support/numbers.js";

for (const method of ["steady-state", "stochastic"]) {
  test(`${method} intervals cover the estimator's mean over fresh measurements of the same cells`, async (context) => {
    const measured = (replicate) => ({
      simulation: { scenario: "lineage", cells: 800, genes: 160, depth: 3, replicate },
    });
    const options = { methods: [method], only: ["intervals"], map: "pca" };
    const fresh = [];
    for (const replicate of range(30))
      fresh.push((await using(measured(replicate + 1), (data) => fittedGenes(data, options), 1)).genes);

    await using(measured(0), async (data) => {
      const { findings, geneNames } = await data.analyze(options);
      const { gammaLow, gammaHigh, rising } = findings.intervals;
      const alwaysUsed = [...findings.genes.fitted.entries()].filter(
        ([at, gene]) => findings.fits[method].used[at] && fresh.every((fit) => fit.get(geneNames[gene])?.used),
      );
      assertAbove(alwaysUsed.length, 30, "genes tested");
      const [slopes, cells, widths] = [[], [], []];
      for (const [at, gene] of alwaysUsed) {
        const others = fresh.map((fit) => fit.get(geneNames[gene]));
        const target = mean(others.map(({ gamma }) => gamma));
        slopes.push(Number(gammaLow[at] <= target && target <= gammaHigh[at]));
        widths.push(
          (gammaHigh[at] - gammaLow[at]) / 3.92 / Math.sqrt(mean(others.map(({ gamma }) => (gamma - target) ** 2))),
        );
        const [{ velocity }, { margin, gammaLow: alone }] = await Promise.all([
          data.gene(geneNames[gene], options),
          data.geneIntervals(geneNames[gene], options),
        ]);
        cells.push(
          mean(
            velocity.map((value, cell) =>
              Number(Math.abs(value - mean(others.map((fit) => fit.velocity[cell]))) <= margin[cell]),
            ),
          ),
        );
        assert.equal(alone, gammaLow[at]);
        assertNear(rising[at], mean(velocity.map((value, cell) => Number(value > margin[cell]))), 1e-6);
      }
      context.diagnostic(
        `${slopes.length} genes: slopes ${mean(slopes)}, cells ${mean(cells)}, standard error over true ${median(widths)}`,
      );
      assertAbove(mean(slopes), 0.88, "coverage of slopes");
      assertNear(median(widths), 1.15, 0.35, "standard error over the true one");
      assertNear(mean(cells), 0.95, 0.04, "coverage of cells");
    });
  });
}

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
  assert.match(pseudotime.failures[0], /40 cells, too few/);
  assert.ok(Number.isNaN(pseudotime.spearmanMedian) && pseudotime.rankLow.every(Number.isNaN));
});
