import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { coherence, fit } from "velosplit";
import { root } from "../../scripts/shell.js";
import { condaEnvironment } from "../../scripts/toolchain.js";
import { builtCommand } from "../support/command.js";
import { using } from "../support/counts.js";
import { readText, scratch } from "../support/files.js";
import { fileOf } from "../support/formats.js";
import { assertAbove, assertNear } from "../support/numbers.js";
import { peerPython, pythonAt } from "../support/peer.js";
import { needsShared, shared } from "../support/shared.js";

test("transitions match CellRank's velocity kernel", needsShared, async (context) => {
  const [counts, out] = [shared("data/pancreas.h5ad"), scratch("fit.h5ad")];
  await fit(counts, { out });
  const lists = JSON.stringify(await using(counts, (data) => data.transitions()), (_, part) =>
    ArrayBuffer.isView(part) ? [...part] : part,
  );
  const python = join(condaEnvironment("cellrank", join(root, "tests/oracle/cellrank.yml")), "bin/python");
  const found = pythonAt(python, join(root, "tests/oracle/compare_transitions.py"), out, fileOf("ours.json", lists));
  context.diagnostic(JSON.stringify(found));
  assertAbove(found.correlation, 0.99, "correlation");
});

test("the Snakemake workflow gives scVelo the coherence of the built-in method", needsShared, async (context) => {
  const out = scratch("my results");
  const settings = {
    counts: shared("data/pancreas.h5ad"),
    out,
    seeds: 2,
    built_in: ["steady-state"],
    velosplit: `node ${builtCommand}`,
    python: peerPython(),
  };
  const flags = [
    "--snakefile",
    join(root, "examples/snakemake/Snakefile"),
    "--cores",
    "all",
    "--configfile",
    fileOf("config.json", JSON.stringify(settings)),
  ];
  execFileSync("snakemake", flags, { cwd: scratch(), stdio: "pipe" });
  const summary = JSON.parse(readText(out, "report/summary.json"));
  const { findings } = await coherence(
    ...[1, 2].map((side) => join(out, `fits/scvelo-stochastic/seed-1/half-${side}.h5ad`)),
  );
  const [theirs, ours] = [findings.coherence.external.replicate.median, summary.coherence.stochastic.seeds[0].median];
  const differences = Object.entries(summary.selection.methods).map(([name, { difference }]) => [name, difference]);
  context.diagnostic(
    JSON.stringify({
      theirs,
      ours,
      differences,
      angles: summary.angles.map(({ methods, median }) => [methods, median]),
    }),
  );
  assertNear(theirs, ours, 0.02, "coherence");
  assertNear(
    summary.coherence["scvelo-stochastic"].median,
    summary.coherence.stochastic.median,
    0.02,
    "coherence over seeds",
  );
  assert.deepEqual(Object.keys(summary.selection.methods), ["scvelo-stochastic", "steady-state", "stochastic"]);
});
