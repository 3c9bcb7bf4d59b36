import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { analyze, fit } from "velosplit";
import { root } from "../../scripts/shell.js";
import { readText, scratch } from "../support/files.js";
import { assertAbove, assertNear } from "../support/numbers.js";
import { python } from "../support/peer.js";
import { needsShared, shared } from "../support/shared.js";

const defaults = { minSharedCounts: 20, topGenes: 2000, components: 30, neighbours: 30, minR2: 0.01 };
const changed = { minSharedCounts: 30, topGenes: 600, components: 15, neighbours: 20, minR2: 0.1 };

async function compared(context, file, method, settings) {
  const [counts, out] = [shared(`data/${file}`), scratch()];
  await fit(counts, { ...settings, method, root: "Ductal", out: join(out, "fit.h5ad") });
  const { findings } = await analyze(counts, { ...settings, only: ["pseudotime"], refits: 1, root: "Ductal", out });
  const files = [counts, join(out, "fit.h5ad"), join(out, "cells.csv")];
  const found = python(join(root, "tests/oracle/compare_fit.py"), ...files, JSON.stringify({ ...settings, method }));
  context.diagnostic(JSON.stringify(found));
  assert.equal(findings.genes.filtered, found.filtered);
  assert.ok(found.same_genes, "the variable genes differ");
  assertAbove(found.jaccard, 0.97, "Jaccard of the velocity genes");
  assertAbove(found.arrow_cosine, 0.98, "arrow cosine");
  assertAbove(found.pseudotime_spearman, 0.99, "pseudotime");
  assertNear(found.local_error, 0, 1e-4, "local coherence");
  return found;
}

for (const file of ["pancreas.h5ad", "pancreas-739.h5ad"]) {
  for (const method of ["steady-state", "stochastic"]) {
    for (const [label, settings] of Object.entries({ defaults, changed })) {
      test(`${file}, ${method}, ${label}: matches scVelo`, needsShared, async (context) => {
        assertAbove((await compared(context, file, method, settings)).velocity_cosine, 0.99, "velocity cosine");
      });
    }
  }
}

test("pancreas.h5ad, dynamical: matches scVelo", needsShared, async (context) => {
  const found = await compared(context, "pancreas.h5ad", "dynamical", defaults);
  assertAbove(found.fitted_jaccard, 0.97, "Jaccard of the fitted genes");
  assertAbove(found.slopes_within_5_percent, 0.9, "gamma / beta");
  assertAbove(found.fitted_cosine, 0.95, "velocity cosine");
  assertAbove(found.latent_time_spearman, 0.95, "latent time");
});

for (const method of ["steady-state", "stochastic"]) {
  test(`a ${method} fit by scVelo with other settings is picked up and reproduced`, needsShared, async (context) => {
    const [counts, own] = [shared("data/pancreas.h5ad"), scratch("own.h5ad")];
    const { genes } = python(
      join(root, "tests/oracle/own_fit.py"),
      counts,
      own,
      JSON.stringify({ ...changed, method }),
    );
    const { findings, options } = await analyze(counts, { fit: own, only: ["coherence"], seeds: 1 });
    context.diagnostic(`median cosine ${findings.ownFit.cosine.median}`);
    assert.deepEqual(
      [options.methods, options.components, options.neighbours, findings.genes.fitted.length],
      [[method], 15, 20, genes],
    );
    assertAbove(findings.ownFit.cosine.median, 0.98, "cosine with scVelo's fit");
  });
}

test("scanpy and scVelo read results.h5ad, and carry on from it", needsShared, async () => {
  const out = scratch();
  const options = { out, h5ad: true, seeds: 1, refits: 2, resamples: 5 };
  const { findings } = await analyze(shared("data/pancreas-739.h5ad"), options);
  const found = python(join(root, "tests/oracle/read_results.py"), join(out, "results.h5ad"));
  assertNear(found.coherence, findings.coherence.stochastic.replicate.median, 1e-6);
  assertAbove(found.arrows, 0.99, "cosine of the arrows");
});

test("results go back into an AnnData as results.h5ad has them, and scVelo ranks its genes", needsShared, async () => {
  const [counts, out] = [shared("data/pancreas-739.h5ad"), scratch()];
  await analyze(counts, { out, h5ad: true, methods: ["dynamical"], topGenes: 300, seeds: 1, refits: 2, resamples: 5 });
  const found = python(join(root, "tests/oracle/way_back.py"), join(root, "examples/add_results.py"), counts, out);
  const widths = ["cells.csv", "genes.csv"].map((name) => readText(out, name).split("\n")[0].split(",").length - 1);
  assert.deepEqual([found.columns, found.ranked[1]], [widths[0] + widths[1], 8]);
});
