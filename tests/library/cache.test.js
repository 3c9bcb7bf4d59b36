import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { analyze } from "velosplit";
import { root } from "../../scripts/shell.js";
import { using } from "../support/counts.js";
import { fileOf, lines } from "../support/formats.js";
import { range } from "../support/numbers.js";

const input = { simulation: { scenario: "lineage", cells: 200, genes: 80, depth: 10 } };

test("after a change of root or time, a trained model's lineage and pathways are what a fresh run gives", async () => {
  const geneSets = fileOf(
    "sets.gmt",
    lines(
      range(2).map((set) => [`set ${set}`, "na", ...range(30).map((gene) => `gene-${30 * set + gene + 1}`)]),
      "\t",
    ),
  );
  const options = {
    methods: ["stochastic", "sctour", "unitvelo"],
    only: ["direction"],
    lineage: ["Transition,Young"],
    root: "Progenitor",
    seeds: 1,
    refits: 1,
    topGenes: 40,
    map: "pca",
    geneSets,
  };
  await using(input, async (data) => {
    const first = await data.analyze(options);
    const changed = { ...options, root: "Mature", unitveloTime: "independent" };
    const [again, fresh] = [await data.analyze(changed), await analyze(input, changed)];
    assert.deepEqual(again.findings, fresh.findings);
    assert.notDeepEqual(again.findings.pathways, first.findings.pathways);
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
      return new WeakRef(data.packed);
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
