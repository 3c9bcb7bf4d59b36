// Figures that scVelo, scanpy and glmGamPoi give on the real data. `npm run oracle` runs the first two afresh.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "velosplit";
import { layers } from "../support/counts.js";
import { parseCsv, readText } from "../support/files.js";
import { assertAbove, assertNear, mean } from "../support/numbers.js";
import { needsShared, shared } from "../support/shared.js";

const pancreas = shared("data/pancreas.h5ad");

test("with the paper's dispersion, sizes are glmGamPoi's and coherence is scVelo's", needsShared, async (context) => {
  const { findings, geneNames } = await analyze(pancreas, {
    dispersion: "paper",
    only: ["coherence"],
    methods: ["steady-state", "stochastic"],
  });
  const reference = parseCsv(readText(shared("data/reference/glmgampoi-dispersion.csv")));
  assert.deepEqual(
    reference.map(({ gene }) => gene),
    geneNames,
  );
  for (const layer of layers) {
    const close = mean(
      reference.map((row, gene) => Number(Math.abs(1 / findings.sizes[layer][gene] - row[layer]) <= 0.01 * row[layer])),
    );
    context.diagnostic(`${layer}: ${close} of the dispersions are within 1%`);
    assertAbove(close, 0.97, layer);
    assertNear(findings.split[layer].medianCorrelation, 0, 0.02, "correlation of the raw halves");
  }
  assert.equal(findings.genes.filtered, 1126);
  for (const [method, median, shuffled] of [
    ["steady-state", 0.395, 0.068],
    ["stochastic", 0.722, 0.203],
  ]) {
    assertNear(findings.fits[method].usedGenes, 328, 3, "velocity genes");
    assertNear(findings.coherence[method].replicate.median, median, 0.03, method);
    assertNear(findings.coherence[method].shuffled.median, shuffled, 0.03, `${method}, shuffled`);
  }
});

test("pseudotime is as stable as scanpy's, and the inferred root is a progenitor", needsShared, async () => {
  const refit = async (root, refits) => analyze(pancreas, { only: ["pseudotime"], root, refits });
  assertNear((await refit("Ductal", 16)).findings.pseudotime.spearmanMedian, 0.986, 0.01);
  const { findings, groups } = await refit(undefined, 1);
  assert.equal(groups.column, "clusters");
  assert.equal(groups.names[findings.pseudotime.root.group], "Ductal");
});
