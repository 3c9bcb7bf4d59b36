import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, open } from "velosplit";
import { denseCounts, quick, small, using } from "../support/counts.js";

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
      [{ minR2: 1 }, /Only 0 of the \d+ fitted genes/],
      [{ minSharedCounts: 1e8 }, /Only 0 genes/],
    ];
    for (const [options, message] of cases)
      await assert.rejects(data.analyze({ ...quick, ...options }), { name: "InputError", message });
  });
});
