import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { File, ready } from "h5wasm/node";
import { pack } from "velosplit";
import { attempt, served, velosplit } from "../support/command.js";
import { denseCounts, small } from "../support/counts.js";
import { fixture, parseCsv, readText, reportText, scratch } from "../support/files.js";
import { assertAbove, assertNear, cosine, median, range } from "../support/numbers.js";
import { needsShared, shared } from "../support/shared.js";

const quickFlags = ["--seeds", 2, "--resamples", 10, "--refits", 3];
const simulated = scratch("simulated.h5ad");
velosplit("simulate", "--cells", 400, "--genes", 400, "--depth", 4, "--out", simulated);

function analyzed(input, ...flags) {
  const out = scratch("results");
  assert.equal(velosplit("analyze", input, "--out", out, ...flags), "");
  const [summary, cells, genes] = ["summary.json", "cells.csv", "genes.csv"].map((name) => readText(out, name));
  return {
    out,
    texts: { summary, cells, genes },
    summary: JSON.parse(summary),
    cells: parseCsv(cells),
    genes: parseCsv(genes),
  };
}

test("analyze writes the documented files and fields", () => {
  const { out, summary, cells, genes } = analyzed(simulated, ...quickFlags, "--methods", "steady-state,stochastic");
  const inspected = JSON.parse(velosplit("inspect", simulated));
  assert.deepEqual(readdirSync(out).sort(), [
    "cells.csv",
    "genes.csv",
    "methods.txt",
    "pseudotime-edges.csv",
    "pseudotime-refits.csv",
    "report.html",
    "results-paragraph.txt",
    "summary.json",
  ]);
  assert.deepEqual(
    [summary.input.checksum, summary.options.dispersion, summary.pseudotime.failed],
    [inspected.checksum, "cell-aware", 0],
  );
  assert.equal(summary.version, velosplit("--version").trim());
  assert.deepEqual(
    cells.map(({ cell }) => cell),
    range(400).map((at) => `cell-${at + 1}`),
  );
  for (const method of ["steady-state", "stochastic"]) {
    const found = summary.coherence[method];
    assertNear(median(cells.map((row) => row[`coherence_${method}`])), found.median, 0.02);
    assertNear(median(cells.map((row) => row[`local_${method}`])), found.local_median, 1e-6);
    assertAbove(found.median, found.shuffled_median + 0.2);
  }
  assert.ok(
    cells.every(
      (row) => row.pseudotime !== null && (row.refits === 0 ? row.rank_low === null : row.rank_low <= row.rank_high),
    ),
  );
  assert.equal(genes.length, 400);
  assert.ok(
    genes.every(
      (row) => row.size_spliced > 0 && row.size_unspliced > 0 && (row.velocity_gene !== 1) === (row.gamma_low === null),
    ),
  );
  assertNear(median(genes.map((row) => row.size_spliced)), 10, 2, "the simulated size");
  assert.equal(genes.filter((row) => row.velocity_gene === 1).length, summary.genes.velocity["steady-state"]);
});

test("results are byte-identical for 1 and 3 workers, and from a packed file", () => {
  const packed = scratch("counts.velosplit");
  velosplit("pack", simulated, "--out", packed);
  const flags = [
    ...quickFlags,
    "--methods",
    "stochastic,steady-state",
    "--leave-out",
    "Young A",
    "--compare-dispersion",
  ];
  assert.deepEqual(
    analyzed(packed, ...flags, "--workers", 3).texts,
    analyzed(simulated, ...flags, "--workers", 1).texts,
  );
});

test("the pancreas is byte-identical for 1 and 3 workers, with and without Pre-endocrine", needsShared, () => {
  const [one, three] = [1, 3].map((workers) =>
    analyzed(shared("data/pancreas.h5ad"), ...quickFlags, "--leave-out", "Pre-endocrine", "--workers", workers),
  );
  assert.deepEqual(one.texts, three.texts);
  assert.equal(one.summary.without.cells, 3696 - 592);
  assert.ok(one.cells.every((row) => (row.group === "Pre-endocrine") === (row.without_coherence_stochastic === null)));
  const { median: without, shuffled_median: shuffled } = one.summary.without.coherence.stochastic;
  assertAbove(without, shuffled + 0.3);
});

test("fit writes velocities that point along the simulated truth", async () => {
  const out = scratch("fit.h5ad");
  velosplit("fit", simulated, "--method", "steady-state", "--top-genes", 350, "--out", out);
  await ready;
  const [fit, truth] = [out, simulated].map((path) => new File(path, "r"));
  const names = fit.get("var/_index").value;
  const flags = fit.get("var/velocity_genes").json_value;
  assert.deepEqual([...new Set(flags)].sort(), [false, true]);
  const [ms, mu, velocity] = ["Ms", "Mu", "velocity"].map((name) => fit.get(`layers/${name}`).to_array());
  const gamma = fit.get("var/velocity_gamma").value;
  assert.deepEqual([velocity.length, velocity[0].length], [400, 350]);
  for (const gene of range(350)) assertNear(velocity[gene][gene], mu[gene][gene] - gamma[gene] * ms[gene][gene], 1e-3);
  const trueVelocity = truth.get("layers/true_velocity").to_array();
  const columns = names.map((name) => truth.get("var/_index").value.indexOf(name));
  const used = (row) => row.filter((_, gene) => flags[gene]);
  assertAbove(
    median(
      range(400).map((cell) => cosine(used(velocity[cell]), used(columns.map((column) => trueVelocity[cell][column])))),
    ),
    0.6,
  );
  for (const file of [fit, truth]) file.close();
});

test("gene prints a study, and writes each cell's interval and each resample", () => {
  const [out, list] = [scratch(), scratch("doublets.csv")];
  writeFileSync(list, "barcode\r\ncell-5\r\ncell-6\r\n");
  const flags = [
    "--gene",
    "GENE-2",
    "--method",
    "dynamical",
    "--cell",
    "cell-9",
    "--resamples",
    20,
    "--without-cells",
    list,
    "--out",
    out,
  ];
  const printed = velosplit("gene", simulated, ...flags);
  const study = JSON.parse(printed);
  assert.equal(printed, readText(out, "gene.json"));
  assert.deepEqual([study.gene, study.place.name, study.bootstrap.design.is_range], ["gene-2", "cell-9", true]);
  const { kind, label, cells } = study.sensitivity.subsets.at(-1);
  assert.deepEqual([kind, label, cells], ["exploratory", "Without the 2 cells of doublets.csv", 398]);
  const row = parseCsv(readText(out, "gene-cells.csv"))[8];
  assert.deepEqual(
    [row.cell, row.velocity, row.velocity_low],
    ["cell-9", study.velocity, study.bootstrap.velocity.low],
  );
  assert.equal(
    Math.max(...parseCsv(readText(out, "gene-resamples.csv")).map(({ gamma }) => gamma)),
    study.bootstrap.gamma.high,
  );
});

test("shallow cells keep their rows, with no values, and are reported", async () => {
  const counts = await denseCounts(small);
  counts.spliced.fill(0, 150, 300);
  const input = scratch("counts.velosplit");
  await pack({ counts }, { out: input });
  const { cells, summary } = analyzed(input, ...quickFlags, "--leave-out", "Young A");
  assert.deepEqual([summary.shallow_cells, cells.length, cells[1].group], [1, 400, counts.groups[1]]);
  assert.deepEqual(
    cells.filter((row) => row.coherence_stochastic === null).map(({ cell }) => cell),
    ["cell-2"],
  );
  assertAbove(summary.without.velocity_cosine_median.stochastic, 0.8);
  assert.match(attempt("fit", input, "--out", scratch("fit.h5ad")).stderr, /too few molecules.*: 1/);
});

test("a column of unknown meaning is not made the groups unasked", () => {
  const input = scratch("donors.h5ad");
  velosplit("simulate", "--scenario", "no-dynamics", "--cells", 400, "--genes", 400, "--donors", 3, "--out", input);
  const { out, summary } = analyzed(input, ...quickFlags);
  assert.equal(summary.group_column, null);
  assert.doesNotMatch(reportText(readText(out, "report.html")), /Donor \d/);
});

test("a gene list is read however it was saved", () => {
  const names = range(120).map((at) => `gene-${2 * at + 1}`);
  const fitted = (text) => {
    const list = scratch("genes.txt");
    writeFileSync(list, text);
    const { genes, summary } = analyzed(
      simulated,
      "--genes",
      list,
      "--only",
      "coherence",
      "--seeds",
      1,
      "--min-shared-counts",
      0,
      "--map",
      "pca",
    );
    assert.deepEqual(
      genes.filter(({ gamma }) => gamma !== null).map(({ gene }) => gene),
      names,
    );
    return summary.unmatched_genes;
  };
  assert.deepEqual(fitted(`\ufeff${names.join("\r\n\r\n").toUpperCase()}`), []);
  assert.deepEqual(fitted(`Markers near gene-2\n"gene"\n${names.map((name) => `"${name}";`).join("\n")}`), [
    "Markers near gene-2",
    "gene",
  ]);
  assert.deepEqual(fitted(`${names.join(" ")} Ins2`), ["Ins2"]);
});

test("names stay text in the tables", async () => {
  const counts = await denseCounts(small);
  counts.cells.splice(0, 3, "=1+1", 'a,"b"\nc', "-2\n+3");
  counts.genes[0] = "@SUM(A1)";
  const input = scratch("counts.velosplit");
  await pack({ counts }, { out: input });
  const { cells, genes } = analyzed(input, ...quickFlags);
  assert.deepEqual(
    [...cells.slice(0, 3).map(({ cell }) => cell), genes[0].gene],
    ["'=1+1", 'a,"b"\nc', "'-2\n+3", "'@SUM(A1)"],
  );
  assert.ok(cells.some((row) => typeof row.shuffled_stochastic === "number" && row.shuffled_stochastic < 0));
});

test("bad input exits 2 with its cause on stderr, and writes nothing", () => {
  const out = scratch("results");
  const cases = [
    [["analyze", fixture("bzip2.h5ad"), "--out", out], /bzip2, which/],
    [
      ["analyze", fixture("int64.h5ad"), "--out", out, "--min-depth", 1],
      /cells, \d, is too few.*too few molecules.*: \d/,
    ],
    [["analyze", simulated, "--out", out, "--seeds", "many"], /must be a number/],
    [["analyze", simulated, "--out", out, "--methods", "magic"], /steady-state, stochastic/],
    [["analyze", simulated, "--out", out, "--workers", 0], /--workers/],
    [["analyze", simulated, simulated, "--out", out], /given twice/],
    [["analyze", simulated], /--out/],
    [["analyze", simulated, "--out", join(simulated, "results")], /Cannot create/],
    [["fit", simulated, "--out", join(out, "fit.h5ad"), "--method", "magic"], /--method\)/],
    [["simulate", "--out", join(out, "a.h5ad"), "--cells", 1e9], /--cells/],
    [["analyse"], /no command "analyse"/],
  ];
  for (const [args, message] of cases) {
    const { status, stdout, stderr } = attempt(...args);
    assert.deepEqual([status, stdout], [2, ""], stderr);
    assert.match(stderr, message);
    assert.deepEqual(existsSync(out) ? readdirSync(out) : [], []);
  }
});

test("the input is never overwritten, and a failure leaves an earlier output whole", () => {
  const before = readFileSync(simulated);
  for (const command of ["fit", "pack"])
    assert.match(
      attempt(command, simulated, "--out", `${dirname(simulated)}/./simulated.h5ad`).stderr,
      /is among the inputs/,
    );
  assert.deepEqual(readFileSync(simulated), before);
  const out = scratch("fit.h5ad");
  writeFileSync(out, "earlier");
  assert.equal(attempt("fit", simulated, "--out", out, "--min-r2", 1).status, 2);
  assert.deepEqual([readText(out), readdirSync(dirname(out))], ["earlier", ["fit.h5ad"]]);
});

test("the bare command serves the page on loopback, and nothing else", async (context) => {
  const url = await served(context);
  assert.match(url, /^http:\/\/127\.0\.0\.1:/);
  assert.match(await (await fetch(url)).text(), /<title>velosplit/);
  assert.equal((await fetch(`${url}core.wasm`)).headers.get("content-type"), "application/wasm");
  assert.equal((await fetch(`${url}..%2Fnode%2Fcli.js`)).status, 404);
});
