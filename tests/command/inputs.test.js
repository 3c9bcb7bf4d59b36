import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { attempt, builtCommand, velosplit } from "../support/command.js";
import { denseCounts, layers, small } from "../support/counts.js";
import { readText, reportText, scratch } from "../support/files.js";
import { sixLooms } from "../support/formats.js";

test("an interrupted or failed run leaves earlier files whole, and nothing of its own", async () => {
  const [out, temporary] = [scratch(), scratch()];
  writeFileSync(join(out, "fit.h5ad"), "earlier");
  const input = scratch("counts.h5ad");
  velosplit("simulate", "--out", input, "--cells", 3000);
  writeFileSync(`${input}.gz`, gzipSync(readFileSync(input)));
  // Once while it unpacks its input, and once while it writes.
  for (const watched of [temporary, out]) {
    const running = spawn(
      process.execPath,
      [builtCommand, "fit", `${input}.gz`, "--map", "pca", "--out", join(out, "fit.h5ad")],
      {
        env: { ...process.env, TMPDIR: temporary },
      },
    );
    const watcher = watch(watched, () => running.kill("SIGINT"));
    const [status] = await once(running, "exit");
    watcher.close();
    assert.deepEqual(
      [status, readdirSync(out), readdirSync(temporary), readText(out, "fit.h5ad")],
      [130, ["fit.h5ad"], [], "earlier"],
    );
  }
  assert.equal(attempt("analyze", input, "--root", "Nowhere", "--out", join(out, "new/results")).status, 2);
  assert.deepEqual(readdirSync(out), ["fit.h5ad"]);
});

test("samples, metadata, an embedding and kept groups go through the flags, and stderr says what was joined", async () => {
  const { groups: _, ...counts } = await denseCounts(small);
  const part = (cells, sample) => ({
    ...counts,
    cells,
    ...Object.fromEntries(
      layers.map((layer) => [layer, counts[layer].slice(sample * 60 * 150, (sample + 1) * 60 * 150)]),
    ),
  });
  const { looms, metadata } = sixLooms(60, part);
  const out = scratch();
  const flags = [
    "--metadata",
    metadata,
    "--embedding",
    metadata,
    "--keep",
    "type 1,type 2",
    "--keep",
    "type 3",
    "--drop",
    "sample=run0",
  ];
  const { status, stderr } = attempt("analyze", ...looms, ...flags, "--only", "coherence", "--seeds", 1, "--out", out);
  assert.equal(status, 0, stderr);
  assert.match(
    stderr,
    /Cells matched: 348\. Cells with no row: 12, such as "possorted_0:.*"run1" is "\*-1_5" \(barcode overlap\)/s,
  );
  const summary = JSON.parse(readText(out, "summary.json"));
  assert.deepEqual([summary.input.cells, summary.cells + summary.shallow_cells, summary.map], [348, 218, "X_umap"]);
  assert.doesNotMatch(reportText(readText(out, "report.html")), /possorted_|run1|mouse 1/);
  assert.equal(JSON.parse(velosplit("inspect", ...looms, "--metadata", metadata)).cells, 360);
});
