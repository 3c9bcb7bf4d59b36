import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, watch, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { analyze, fit, split } from "velosplit";
import { attempt, builtCommand, velosplit } from "../support/command.js";
import { readText, scratch } from "../support/files.js";
import { fileOf } from "../support/formats.js";

const counts = scratch("counts.h5ad");
velosplit("simulate", "--out", counts, "--cells", 300, "--genes", 120, "--depth", 5);
const quick = { seeds: 1, refits: 1, resamples: 2, map: "pca" };
const flags = ["--seeds", "1", "--only", "coherence", "--map", "pca"];
const listing = (folder) => readdirSync(folder, { recursive: true }).sort();
const usual = ["cells.csv", "genes.csv", "methods.txt", "report.html", "results-paragraph.txt", "summary.json"];

test("my own files are never overwritten or removed", () => {
  const out = scratch();
  const mine = { "genes.csv": "gene-1\ngene-2\ngene-3\ngene-4\n", "pathways.csv": "pathway,note\nWnt,look\n" };
  for (const [name, text] of Object.entries(mine)) writeFileSync(join(out, name), text);
  const { status, stderr } = attempt("analyze", counts, ...flags, "--genes", join(out, "genes.csv"), "--out", out);
  assert.equal(status, 2);
  assert.match(stderr, /holds "genes.csv", which velosplit did not write/);
  assert.deepEqual(Object.fromEntries(listing(out).map((name) => [name, readText(out, name)])), mine);

  const beside = dirname(fileOf("pathways.csv", mine["pathways.csv"]));
  for (const _ of [1, 2]) velosplit("analyze", counts, ...flags, "--out", beside);
  assert.deepEqual(listing(beside), [...usual, "pathways.csv"].sort());
  assert.equal(readText(beside, "pathways.csv"), mine["pathways.csv"]);
});

test("a folder holds one run, whatever the earlier one wrote", async () => {
  const out = scratch();
  const geneSets = fileOf(
    "sets.gmt",
    ["set", "na", ...Array.from({ length: 40 }, (_, at) => `gene-${at + 1}`)].join("\t"),
  );
  await analyze(counts, { ...quick, h5ad: true, geneSets, lineage: ["Progenitor,Transition"], out });
  assert.equal(listing(out).length, 12);
  await assert.rejects(analyze(counts, { ...quick, fit: join(out, "results.h5ad"), out }), /among the inputs/);
  velosplit("gene", counts, "--gene", "gene-3", "--resamples", 2, "--out", out);
  velosplit("gene", counts, "--gene", "gene-4", "--resamples", 2, "--out", out);
  await analyze(counts, { ...quick, only: ["coherence"], out });
  assert.deepEqual(listing(out), [...usual, "gene-cells.csv", "gene-resamples.csv", "gene.json"].sort());
});

test("split removes the seeds of an earlier run, and keeps a fit that was saved among them", async () => {
  const out = scratch();
  await split(counts, { out, seeds: 2 });
  await split(counts, { out, seeds: 1 });
  assert.deepEqual(readdirSync(out).sort(), ["seed-1", "twin-1", "twin-2", "whole"]);
  await fit(counts, { map: "pca", out: join(out, "whole/counts.h5ad") });
  await assert.rejects(split(counts, { out, seeds: 1 }), /"whole\/counts.h5ad", which velosplit did not write/);
});

test("a write that fails leaves the earlier run whole, with one clear line", () => {
  const out = scratch();
  velosplit("analyze", counts, ...flags, "--out", out);
  const before = readText(out, "summary.json");
  // A limit on a file's size stands in for a full disk.
  const limited = (...args) =>
    spawnSync("bash", ["-c", 'ulimit -f 100; exec "$@"', "bash", process.execPath, builtCommand, ...args], {
      encoding: "utf8",
    });
  for (const args of [
    ["analyze", counts, ...flags, "--seed", "1", "--out", out],
    ["fit", counts, "--map", "pca", "--out", join(out, "new/fit.h5ad")],
    ["split", counts, "--out", join(out, "halves")],
  ]) {
    const { status, stderr } = limited(...args);
    assert.equal(status, 2, stderr);
    assert.match(stderr, /velosplit: Cannot write .*\n$/);
    assert.deepEqual([listing(out), readText(out, "summary.json")], [usual, before]);
  }
});

test("a closed stderr loses no result, and a hang-up leaves nothing behind", async () => {
  const [out, other] = [scratch("results"), scratch()];
  const unheard = spawn(process.execPath, [builtCommand, "analyze", counts, ...flags, "--out", out]);
  unheard.stderr.destroy();
  assert.deepEqual([(await once(unheard, "exit"))[0], existsSync(join(out, "report.html"))], [0, true]);

  const running = spawn(process.execPath, [builtCommand, "split", counts, "--out", other]);
  const watcher = watch(other, () => running.kill("SIGHUP"));
  const [status] = await once(running, "exit");
  watcher.close();
  assert.deepEqual([status, listing(other)], [129, []]);
});

test("a limit on virtual memory gives one clear line, and leaves nothing behind", () => {
  const out = scratch();
  for (const gigabytes of [5, 15, 30]) {
    const script = `ulimit -v ${gigabytes}000000; exec "$@"`;
    const args = [process.execPath, builtCommand, "analyze", counts, ...flags, "--out", out];
    const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...args], { encoding: "utf8" });
    assert.deepEqual([status, listing(out)], [2, []], stderr);
    assert.match(stderr, /^velosplit: [^\n]*virtual memory[^\n]*\n$/m);
  }
});
