import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { analyze, openReport } from "velosplit";
import { attempt } from "../support/command.js";
import { denseCounts, small } from "../support/counts.js";
import { readText, reportText, scratch } from "../support/files.js";
import { h5adOf } from "../support/formats.js";
import { importSource } from "../support/source.js";

const shape = { cells: 600, genes: 300, depth: 4 };
const simulated = (scenario, more) => ({ simulation: { scenario, ...shape, ...more } });
const stages = ["Progenitor", "Transition", "Young", "Mature"];

async function written(input, options) {
  const out = scratch();
  const results = await analyze(input, { only: ["direction"], map: "pca", seeds: 2, ...options, out });
  return { out, results, ...JSON.parse(readText(out, "summary.json")) };
}

const kindsOf = ({ answer }) => answer.warnings.map(({ kind }) => kind);

test("the answer opens the summary and the terminal, with a row for each group and transition", async () => {
  const counts = await denseCounts(simulated("lineage"));
  const file = h5adOf(counts, { cell_type: counts.groups.with(0, "Stray") });
  const out = scratch();
  const { stderr } = attempt("analyze", file, "--only", "direction", "--map", "pca", "--out", out);
  const { answer } = JSON.parse(readText(out, "summary.json"));
  assert.match(answer.sentence, new RegExp(`^There is velocity in this data, .*runs ${stages.join(" → ")}`));
  assert.equal(
    stderr.split("\n").find((line) => !/^(\d+%|Read) /.test(line)),
    answer.sentence,
  );
  assert.deepEqual(answer.groups.at(-1), {
    group: "Stray",
    cells: 1,
    verdict: "too few cells",
    reason: "1 cell; a test needs 10",
  });
  assert.deepEqual(kindsOf({ answer }), ["small_groups", "one_method"]);
  assert.match(
    readText(out, "results-paragraph.txt"),
    /showed a directed signal.*\n\nQuantifying.*10\.1101\/2024\.11\.23\.625009\nBergen/s,
  );
});

test("a clock turns backward calls into a conflict, and nothing is claimed without a test", async () => {
  const counts = await denseCounts(simulated("boost", { cells: 1200, genes: 600 }));
  const file = h5adOf(counts, { day: counts.groups.map((group) => `day ${stages.indexOf(group)}`) });
  const found = await written(file, { groups: "day", time: "day" });
  assert.deepEqual([found.answer.verdict, kindsOf(found)[0]], ["conflicting", "clock"]);
  assert.ok(found.answer.transitions.some(({ reason }) => reason === "reversed by the clock"));
  assert.ok(found.answer.transitions.every(({ verdict, from, to }) => verdict !== "supported" || from < to));
  const { answer } = await written(small, { only: ["coherence"] });
  assert.deepEqual([answer.verdict, answer.groups, answer.transitions], ["not tested", [], []]);
});

test("a method that calls the reverse makes a transition conflict", async () => {
  const { results } = await written(simulated("lineage"), { methods: ["stochastic", "steady-state"] });
  const { transitionVerdicts, recommendation, warningsOf } = await importSource("wasm/analyses/list.ts");
  assert.match(recommendation(results), /^Use the (stochastic|steady-state) method/);
  assert.ok(transitionVerdicts(results).every(({ verdict }) => verdict !== "conflicting"));
  results.findings.otherFlows["steady-state"][0].net *= -1;
  const disputed = transitionVerdicts(results).filter(({ verdict }) => verdict === "conflicting");
  assert.deepEqual(
    disputed.map(({ reason }) => reason),
    ["reversed under steady-state"],
  );
  assert.equal(warningsOf(results)[0].kind, "methods");
});

test("a batch and a gap earn their warnings, and data at rest earns no method", async () => {
  assert.ok(kindsOf(await written(simulated("batches"))).includes("batch"));
  assert.ok(!kindsOf(await written(simulated("batches"), { batch: "sample" })).includes("batch"));
  assert.ok(kindsOf(await written(simulated("islands"))).includes("gap"));
  const { answer } = await written(simulated("resting-states"), { methods: ["stochastic", "steady-state"] });
  assert.match(answer.recommendation, /^None of the 2 methods finds velocity/);
});

test("a lineage can fork, and its paragraph names the refits that could not measure a boundary", async () => {
  const counts = await denseCounts(simulated("branching"));
  const file = h5adOf(counts, {
    cell_type: counts.groups,
    sample: counts.groups.map((group) => (group === "Transition" ? "a" : "b")),
  });
  const { lineage } = await written(file, { lineage: ["Transition,Young A,Transition,Young B"], refits: 1, seeds: 1 });
  assert.deepEqual(
    lineage.boundaries.map(({ from, to }) => `${from}>${to}`),
    ["Transition>Young A", "Transition>Young B"],
  );
  assert.match(
    lineage.paragraph,
    /no refit could measure it with each sample alone.*no variation between samples was tested/,
  );
  await assert.rejects(analyze(file, { lineage: ["Transition,Young A,Transition"] }), /no boundary twice/);
});

test("a report holds only what its views show, and a picked gene's study without its cells", async () => {
  const options = { only: undefined, refits: 2, resamples: 4, pick: ["gene-4"] };
  const { out } = await written(small, { ...options, views: ["summary", "genes"] });
  const { results, studies } = await openReport(join(out, "report.html"));
  assert.deepEqual([results.findings.pseudotime, results.findings.coherence], [undefined, {}]);
  assert.ok(results.findings.flows && results.findings.intervals);
  assert.match(studies[3].sentence, /^The velocity of gene-4 in /);
  JSON.stringify(studies, (name, value) => (ArrayBuffer.isView(value) ? assert.ok(value.length < 200, name) : value));

  const other = await written(small, { ...options, views: ["pseudotime"] });
  assert.doesNotMatch(
    reportText(readText(other.out, "report.html")),
    /The velocity of gene-4|"flows"|"intervals":|"replicate"/,
  );
  const report = await openReport(join(other.out, "report.html"));
  assert.deepEqual(report.portraits, {});
  assert.ok(report.results.findings.fits.stochastic.gamma.every(Number.isNaN));
});

test("only all is 100%, and only none is 0%", async () => {
  const { percent } = await importSource("wasm/model/words.ts");
  const shares = fc
    .tuple(fc.nat(1000), fc.nat(3))
    .map(([some, others]) => [some / (some + others || 1), others / (some + others || 1)]);
  const isExact = (share) =>
    (percent(share) === "100%") === (share === 1) && (percent(share) === "0%") === (share === 0);
  fc.assert(
    fc.property(shares, (both) => both.every(isExact)),
    { seed: 1 },
  );
});
