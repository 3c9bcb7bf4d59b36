// The limit is lowered here, so that a few hundred cells take the path of a million.
import assert from "node:assert/strict";
import { test } from "node:test";
import { using } from "../support/counts.js";

const cells = 900;
const limit = 800;
const options = { only: ["coherence", "signal"], seeds: 1 };

function asVast(scenario, use) {
  return using({ simulation: { scenario, cells, genes: 200 } }, (data) => {
    data.shared.core.vastDataCells = limit;
    return use(data);
  });
}

test("vast data has every cell's exact coherence, and the signal and arrows of a sample", async () => {
  const simulation = { scenario: "lineage", cells, genes: 200 };
  const exact = await using({ simulation }, (data) => data.analyze({ ...options, map: "pca" }));
  const { findings } = await asVast("lineage", (data) => data.analyze(options));
  assert.deepEqual(findings.coherence, exact.findings.coherence);
  assert.deepEqual(findings.fits.stochastic.gamma, exact.findings.fits.stochastic.gamma);
  assert.deepEqual(findings.map, exact.findings.map);
  assert.equal(findings.fits.stochastic.local.cell.filter(Number.isFinite).length, limit / 2);
  assert.equal(findings.split.spliced.correlation.length, findings.genes.fitted.length);
  assert.ok(findings.signal.stochastic.p <= 0.05);
  assert.equal(findings.restingCoherence.stochastic, undefined);
});

test("vast data at rest has no signal", async () => {
  const { findings } = await asVast("resting-types", (data) => data.analyze(options));
  assert.ok(findings.signal.stochastic.p > 0.05);
});

test("what needs every cell's velocities is refused at once, with a subsample that works", () =>
  asVast("lineage", async (data) => {
    const refusal = { name: "InputError", message: /--only coherence,signal/, remedy: { maxCells: limit } };
    for (const other of [{ only: ["pseudotime"] }, { methods: ["dynamical"] }, { leaveOut: ["Young"] }])
      await assert.rejects(data.analyze({ ...options, ...other }), refusal);
    await assert.rejects(data.fit(options), refusal);
    await assert.rejects(data.transitions(options), refusal);
    assert.equal(data.timings.preprocess, undefined);
    assert.equal((await data.fit({ maxCells: limit, map: "pca" })).cells.length, limit);
  }));
