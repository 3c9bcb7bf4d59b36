import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, open } from "velosplit";
import { denseCounts, layers, quick, small, using } from "../support/counts.js";
import { range } from "../support/numbers.js";

test("after any change of option, a data set gives what a fresh one gives", async () => {
  const counts = await denseCounts(small);
  const changes = [
    { seed: 7 },
    { dispersion: "paper" },
    { minR2: 0.3 },
    { methods: ["steady-state", "stochastic"] },
    { root: "Mature A" },
    { fraction: 0.6 },
    { resamples: 12 },
    { strata: "group" },
    { redoPreprocessing: true },
    { at: "Transition" },
    { minDepth: 0.5 },
    { neighbours: 15 },
    { components: 8 },
    { topGenes: 60 },
    { minSharedCounts: 200 },
    { map: "pca" },
    { halfMaps: "own" },
    { genes: counts.genes.slice(30) },
    { leaveOut: ["Young B"] },
    { leaveOut: ["Young C"] },
  ];
  await using({ counts }, async (data) => {
    let options = quick;
    let previous = await data.analyze(options);
    for (const change of changes) {
      options = { ...options, ...change };
      const results = await data.analyze(options);
      assert.deepEqual(results, await analyze({ counts }, options), JSON.stringify(change));
      assert.notDeepEqual(
        [results.findings, results.without],
        [previous.findings, previous.without],
        `${JSON.stringify(change)} changed nothing`,
      );
      previous = results;
    }
  });
});

test("an aborted analysis rejects, and the next one is unharmed", async () => {
  await using(small, async (data) => {
    const controller = new AbortController();
    const fractions = [];
    const onUpdate = (results, { fraction }) => {
      fractions.push(fraction);
      if (results.findings.coherence.stochastic) controller.abort();
    };
    await assert.rejects(data.analyze({ ...quick, resamples: 10_000 }, { signal: controller.signal, onUpdate }), {
      name: "AbortError",
    });
    assert.ok(fractions.every((fraction, at) => fraction < 1 && fraction >= (fractions[at - 1] ?? 0)));
    assert.deepEqual(await data.analyze(quick), await analyze(small, quick));
  });
});

test("calls that share work survive each other's cancelling, and changes to their results", async () => {
  await using(small, async (data) => {
    const controller = new AbortController();
    const cancelled = assert.rejects(data.gene("gene-2", {}, { signal: controller.signal }), { name: "AbortError" });
    const analysis = data.analyze(quick);
    setImmediate(() => controller.abort());
    const [results] = await Promise.all([analysis, cancelled]);
    const untouched = structuredClone(results);
    results.findings.fits.stochastic.local.cell.fill(0);
    assert.deepEqual(await data.analyze(quick), untouched);
  });
});

test("empty and near-empty barcodes are left out, and change nothing for the real cells", async () => {
  const counts = await denseCounts(small);
  const padded = { ...counts, cells: [...counts.cells], groups: [...counts.groups] };
  for (const extra of range(500)) {
    padded.cells.push(`empty-${extra}`);
    padded.groups.push("Progenitor");
  }
  for (const layer of layers) {
    padded[layer] = new Float32Array(900 * 150).map(
      (_, at) => counts[layer][at] ?? Number(at % 41 === 0 && at < 700 * 150),
    );
  }
  assert.deepEqual((await analyze({ counts: padded }, quick)).findings, (await analyze({ counts }, quick)).findings);
});

test("closing a data set ends its analysis", async () => {
  const data = await open(small);
  await assert.rejects(data.analyze({ resamples: 10_000 }, { onUpdate: () => data.close() }), { name: "AbortError" });
  await assert.rejects(data.gene("gene-1"), { name: "AbortError" });
});

test("options that are unknown, out of range or not in the data are refused by name", async () => {
  await using(small, async (data) => {
    const cases = [
      [{ sedes: 2 }, /no option "sedes"/],
      [{ seeds: 1.5 }, /--seeds\) must be a whole number from 1 to 100, not 1.5/],
      [{ fraction: Number.NaN }, /--fraction/],
      [{ methods: [] }, /one or more of steady-state, stochastic/],
      [{ groups: "type" }, /No column named "type".*"cell_type"/],
      [{ root: "Ductal" }, /no group named "Ductal".*"Progenitor"/],
      [{ root: "Transition", leaveOut: ["Transition"] }, /root group "Transition" is left out/],
      [{ leaveOut: data.annotations.columns[0].levels }, /leaves no cells/],
      [{ map: "tsne" }, /no map named "tsne"/],
      [{ genes: ["Ins2"] }, /None of the listed genes/],
      [{ minSharedCounts: 1e8 }, /Only 0 genes/],
    ];
    for (const [options, message] of cases)
      await assert.rejects(data.analyze({ ...quick, ...options }), { name: "InputError", message });
  });
});
