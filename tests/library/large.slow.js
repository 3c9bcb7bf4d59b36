// What changes with the size of the data.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "velosplit";
import { small, using } from "../support/counts.js";
import { assertAbove, assertNear, median } from "../support/numbers.js";

const options = { only: ["coherence"], seeds: 1, map: "pca", components: 10 };

test("the shortcuts above 20,000 cells give what the exact steps give just below", async () => {
  await using({ simulation: { cells: 20_100, genes: 300, depth: 1 } }, async (data) => {
    const both = { ...options, minR2: -100 };
    const [large, exact] = [
      (await data.analyze(both)).findings,
      (await data.analyze({ ...both, maxCells: 20_000 })).findings,
    ];
    assert.deepEqual([large.cells.index.length, exact.cells.index.length], [20_100, 20_000]);
    assert.equal(large.fits.stochastic.usedGenes, exact.fits.stochastic.usedGenes);
    assertAbove(large.fits.stochastic.usedGenes, 251, "genes");
    assertNear(large.coherence.stochastic.replicate.median, exact.coherence.stochastic.replicate.median, 0.01);
    assertNear(large.fits.stochastic.local.median, exact.fits.stochastic.local.median, 0.01);
    assertNear(median(large.sizes.spliced.map((size, gene) => 1 / size - 1 / exact.sizes.spliced[gene])), 0, 0.005);
    const along = ({ dx }) =>
      dx.filter(Number.isFinite).reduce((sum, value) => sum + value) /
      dx.filter(Number.isFinite).reduce((sum, value) => sum + Math.abs(value), 0);
    assertNear(along(large.fits.stochastic.grid), along(exact.fits.stochastic.grid), 0.15, "arrows");
  });
});

test("a job that cannot fit is refused with a subsample that does", async () => {
  const input = { simulation: { cells: 6000, genes: 100 } };
  const error = await analyze(input, { ...options, memory: 0.46 }).catch((thrown) => thrown);
  assert.match(error.message, /6000 cells need about .* A random \d+ of them would fit \(--max-cells\)/);
  const { leftOut, findings } = await analyze(input, { ...options, memory: 0.46, ...error.remedy });
  assert.deepEqual(
    [findings.cells.index.length, leftOut.undrawn],
    [error.remedy.maxCells, 6000 - error.remedy.maxCells],
  );
});

test("with little memory, fewer workers give the same results", async () => {
  const analysed = async (memory) => {
    let workers = 0;
    const count = () => workers++;
    process.on("worker", count);
    const { findings } = await analyze(small, { ...options, workers: 6, memory });
    process.off("worker", count);
    return { findings, workers };
  };
  const [spare, tight] = [await analysed(64), await analysed(0.45)];
  assert.deepEqual(tight.findings, spare.findings);
  // Besides the one that works, one read the counts and has ended.
  assert.deepEqual([tight.workers, spare.workers > 3], [2, true]);
});

test("a worker that dies gives an error, and the next analysis works", async () => {
  const workers = [];
  const note = (worker) => workers.push(worker);
  process.on("worker", note);
  await using({ simulation: { cells: 1500, genes: 300 } }, async (data) => {
    const onUpdate = () => workers.at(-1).terminate();
    await assert.rejects(data.analyze({ map: "pca" }, { onUpdate }), /worker stopped unexpectedly/);
    process.off("worker", note);
    assert.ok((await data.analyze(options)).complete);
  });
});
