import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "velosplit";
import { forecastTrial } from "../calibration/trial.js";
import { readText, scratch } from "../support/files.js";
import { assertAbove, assertNear } from "../support/numbers.js";

async function summaryOf(scenario, depth, only) {
  const out = scratch();
  await analyze({ simulation: { scenario, cells: 600, genes: 300, depth } }, { only, map: "pca", seeds: 2, out });
  return JSON.parse(readText(out, "summary.json"));
}

test("the forecast for full depth is near two true replicates, which the halves understate", async () => {
  const { stochastic } = await forecastTrial({ scenario: "lineage", size: 10, depth: 0.5 }, 3, ["stochastic"]);
  assertNear(stochastic.value, stochastic.truth, 0.05);
  assertAbove(stochastic.truth - stochastic.halves, 0.05);
});

test("the forecast signal is that of the same cells sequenced twice as deep", async () => {
  const { stochastic } = (await summaryOf("lineage", 1, ["forecast"])).forecast;
  const { ratio } = (await summaryOf("lineage", 2, ["signal"])).signal.stochastic;
  assertNear(stochastic.depth.at(-1).signal.value / ratio, 1, 0.1);
  assert.equal(stochastic.helps_most, "depth");
  assertAbove(stochastic.full_depth_coherence, stochastic.depth[2].coherence.value);
});

test("at rest, nothing is said to help", async () => {
  assert.equal((await summaryOf("resting-states", 4, ["forecast"])).forecast.stochastic.helps_most, "neither");
});
