import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { analyze } from "velosplit";
import { root } from "../../scripts/shell.js";
import { using } from "../support/counts.js";
import { gmtOf } from "../support/formats.js";
import { importSource } from "../support/source.js";
import { walk } from "../support/walk.js";

const input = { simulation: { scenario: "lineage", cells: 200, genes: 80, depth: 10 } };

test("after a change of root or time, a trained model's lineage and pathways are what a fresh run gives", async () => {
  const options = {
    methods: ["stochastic", "sctour", "unitvelo"],
    only: ["direction"],
    lineage: ["Transition,Young"],
    root: "Progenitor",
    seeds: 1,
    refits: 1,
    topGenes: 40,
    map: "pca",
    geneSets: gmtOf(30),
  };
  await using(input, async (data) => {
    const first = await data.analyze(options);
    const changed = { ...options, root: "Mature", unitveloTime: "independent" };
    const [again, fresh] = [await data.analyze(changed), await analyze(input, changed)];
    assert.deepEqual(again.findings, fresh.findings);
    assert.notDeepEqual(again.findings.pathways, first.findings.pathways);
  });
});

test("after any walk through the options, with cancellations, a cached result is a fresh one", () =>
  walk(1, ({ methods = [] }) => methods.every((name) => /^st/.test(name))));

test("the cache forgets what was used longest ago, to stay within its bytes", async () => {
  const { Cache } = await importSource("wasm/runtime/cache.ts");
  const [cache, { signal }] = [new Cache(String, 2500), new AbortController()];
  const get = (key) => cache.get(key, signal, async () => new Uint8Array(1000));
  for (const key of ["a", "b", "a", "c"]) await get(key);
  assert.deepEqual([cache.bytes, ...["a", "b", "c"].map((key) => cache.has(key))], [2000, true, false, true]);
  assert.throws(() => get({ hidden: () => 1 }), /"hidden" of a step is not plain data/);
});

test("running out of memory in a refit is an error, not a failed refit", async () => {
  await using(input, async (data) => {
    const { pool } = data.shared;
    const run = pool.run.bind(pool);
    pool.run = (urgency, task, ...args) =>
      // 2^30 coordinates are more than a worker can hold.
      task === "preprocess" && args[0].cells.length < 190
        ? run(urgency, "kMeans", { dimensions: 1, coordinates: { length: 2 ** 30 } }, 2, 0)
        : run(urgency, task, ...args);
    await assert.rejects(
      data.analyze({ only: ["pseudotime"], root: "Progenitor", refits: 2, map: "pca" }),
      /needs more memory/,
    );
  });
});

test("the model of the gene table changes nothing else, and an empty group cannot be left out", async () => {
  const options = { seeds: 1, resamples: 3, refits: 2, map: "pca" };
  await using(input, async (data) => {
    const [usual, other] = [await data.analyze(options), await data.analyze({ ...options, geneModel: "steady-state" })];
    for (const part of ["coherence", "signal", "flows", "pseudotime"])
      assert.deepEqual(other.findings[part], usual.findings[part]);
    assert.deepEqual(
      other.findings.intervals,
      (await data.analyze({ ...options, methods: ["steady-state"] })).findings.intervals,
    );
    await assert.rejects(data.analyze({ ...options, drop: ["Young"], leaveOut: ["Young"] }), /nothing to leave out/);
  });
});

test("a closed data set is collected", () => {
  const script = `
    import { open } from "velosplit";
    const cycle = async () => {
      const data = await open(${JSON.stringify(input)}, { workers: 1 });
      await data.analyze({ only: ["coherence"], seeds: 1, map: "pca" });
      await data.fit({ map: "pca" });
      data.close();
      return new WeakRef(data.shared.pool.counts);
    };
    const held = [await cycle(), await cycle(), await cycle()];
    for (const _ of held) await new Promise((resolve) => setTimeout(resolve, 50)).then(gc);
    console.log(held.filter((packed) => packed.deref()).length);`;
  const { stdout, stderr } = spawnSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], {
    cwd: root,
    encoding: "utf8",
  });
  assert.equal(stdout.trim(), "0", stderr);
});

test("a refit that fails costs no worker", async () => {
  let started = 0;
  const count = () => started++;
  await using(
    input,
    async (data) => {
      process.on("worker", count);
      const options = { only: ["pseudotime"], root: "Progenitor", refits: 6, fraction: 0.1, map: "pca" };
      assert.equal((await data.analyze(options)).findings.pseudotime.diagnostics.failed, 6);
      process.off("worker", count);
    },
    { workers: 1 },
  );
  assert.equal(started, 1);
});
