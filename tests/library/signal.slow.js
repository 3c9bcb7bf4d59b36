import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { analyze, fit, gene, split } from "velosplit";
import { claimsOf, totalOf } from "../calibration/claims.js";
import { dealtAgain, freshCounts, realDealtAgain, simulated } from "../calibration/resting-data.js";
import { attempt } from "../support/command.js";
import { denseCounts, layers, namedCounts, using } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { h5adOf } from "../support/formats.js";
import { assertAbove, assertNear, range, spearman } from "../support/numbers.js";
import { fitsOf } from "../support/outside.js";
import { generator } from "../support/random.js";
import { needsShared, shared } from "../support/shared.js";
import { withTruth } from "../support/truth.js";

const size = { cells: 700, genes: 300, depth: 4 };
const quick = { map: "pca", seeds: 2, refits: 1, resamples: 2 };
const lineage = await simulated("lineage", 0, size);
const resting = await simulated("resting-types", 1, size);

async function outputsOf(input, options) {
  const out = scratch();
  const { findings } = await analyze(input, { ...quick, ...options, out });
  const table = (name) => parseCsv(readText(out, name));
  const summary = JSON.parse(readText(out, "summary.json"));
  const calls = summary.flows
    ?.filter(({ direction }) => direction === "forward")
    .map(({ from, to }) => `${from}>${to}`);
  return { findings, summary, calls, table, methods: readText(out, "methods.txt") };
}

test("data with no dynamics gets next to no signal, boundary or gene", needsShared, async (context) => {
  const inputs = [
    () => realDealtAgain("pancreas-739.h5ad", 1),
    () => realDealtAgain("cell-cycle.h5ad", 2),
    () => freshCounts("pancreas-739.h5ad", 3, { size: 3 }),
    () => freshCounts("pancreas-739.h5ad", 4, { size: 10, sharesDiffer: true }),
    () => dealtAgain(lineage, 5),
    () => simulated("resting-states", 6, size),
    () => resting,
  ];
  const claims = [];
  for (const make of inputs)
    claims.push(...Object.values(await claimsOf({ counts: await make() }, ["stochastic", "steady-state"])));
  const { dataSets, signals, boundaries, called, genes, flagged } = totalOf(claims);
  context.diagnostic(JSON.stringify(totalOf(claims)));
  assertAbove(boundaries, 100, "boundaries");
  assert.ok(signals <= 0.1 * dataSets && called <= 0.05 * boundaries && flagged <= 0.05 * genes);
});

test("cell types at rest are coherent, and get no signal, root or recommendation", async () => {
  const { summary, calls, table, methods } = await outputsOf({ counts: resting }, { markers: 10 });
  const { median, shuffled_median, resting_median } = summary.coherence.stochastic;
  assertAbove(median - shuffled_median, 0.1, "lead over shuffled cells");
  assertNear(resting_median, median, 0.15, "coherence at rest");
  assertAbove(summary.signal.stochastic.p, 0.05);
  assert.deepEqual(calls, []);
  assertAbove(Math.max(...summary.flows.map(({ raw_flow }) => Math.abs(raw_flow))), 0.5, "the method's own flow");
  assert.ok(table("genes.csv").every(({ beyond_rest }) => !beyond_rest));
  assert.equal(summary.pseudotime.oriented, false);
  assert.ok(table("cells.csv").every(({ pseudotime_oriented }) => pseudotime_oriented === 0));
  assert.match(methods, /finds no directed signal.*The order is unoriented/);
  assert.equal(typeof summary.selection.methods.stochastic.score, "number");
  assert.equal(summary.selection.recommended, null);
  assert.match(summary.selection.sentence, /No method is recommended.*no directed signal for stochastic/);
});

test("a lineage's boundaries are called, and its flagged genes truly move", async () => {
  const simulation = { ...size, scenario: "lineage" };
  const { findings, summary, calls, table } = await outputsOf({ simulation }, { only: ["direction", "pseudotime"] });
  assert.deepEqual(calls, ["Progenitor>Transition", "Transition>Young", "Young>Mature"]);
  assert.ok(summary.flows.every((flow) => flow.net_flow > flow.null && flow.p <= flow.adjusted_p));
  assert.ok(summary.flows.every((flow) => flow.without_top_genes === "forward"));
  assert.deepEqual([summary.pseudotime.oriented, summary.cycles], [true, []]);
  assert.equal(findings.signal.stochastic.topGenes.length, 10);

  const { data, flagged } = await withTruth(simulation);
  data.close();
  const { all, resting } = flagged(findings);
  assertAbove(all, 30, "flagged genes");
  assert.ok(resting <= 0.05 * all, `${resting} of ${all} never move`);
  const rows = table("genes.csv").filter(({ beyond_rest }) => beyond_rest);
  assert.equal(rows.length, all);
  assert.ok(rows.every(({ excess_low, excess_high }) => excess_low * excess_high > 0));
});

test("models whose genes share a time get no signal at rest, and are not credited with their own agreement", async () => {
  const [methods, options] = [["unitvelo", "sctour"], { topGenes: 100, root: "Type 1" }];
  const { signals, called } = totalOf(Object.values(await claimsOf({ counts: resting }, methods, options)));
  assert.deepEqual([signals, called], [0, 0]);
  const moving = (root) => claimsOf({ counts: lineage }, ["sctour"], { ...options, root });
  const [right, reversed] = [(await moving("Progenitor")).sctour, (await moving("Mature")).sctour];
  assert.deepEqual([right.signals, right.called, reversed.signals, reversed.called], [1, 3, 0, 0]);
});

test("direction implies signal, and coherence alone stays the paper's job", async () => {
  const file = await h5adOf(lineage, { cell_type: lineage.groups });
  const run = (only) => {
    const out = scratch();
    const { stderr } = attempt("analyze", file, "--out", out, "--only", only, "--seeds", 1, "--map", "pca");
    return { stderr, ...JSON.parse(readText(out, "summary.json")) };
  };
  const [alone, both] = ["coherence", "coherence,direction"].map(run);
  assert.deepEqual([alone.signal, alone.coherence.stochastic.resting_median], [undefined, undefined]);
  assert.match(alone.stderr, /median 0\.\d+ \(shuffled 0\.\d+; within groups 0\.\d+\)/);
  assert.match(both.stderr, /finds a directed signal.*\n.*within groups 0\.\d+; at rest 0\.\d+\)/);
  assert.equal(both.coherence.stochastic.median, alone.coherence.stochastic.median);
  const signal = run("signal");
  assert.deepEqual([signal.signal, signal.flows], [both.signal, undefined]);
});

test("pure noise is a finding under every method, and a named root still gives a pseudotime", async () => {
  const random = generator(1);
  const noise = namedCounts(200, 60, () => new Float32Array(200 * 60).map(() => random.negativeBinomial(4, 50)));
  const counts = { ...noise, groups: range(200).map((cell) => "AB"[cell % 2]) };
  const methods = ["stochastic", "dynamical", "unitvelo", "velovi"];
  const { summary, calls } = await outputsOf({ counts }, { methods, minR2: 0.5, seeds: 1, lineage: ["A,B"] });
  for (const method of methods) {
    assert.equal(summary.genes.velocity[method], 0);
    assert.deepEqual([summary.signal[method].ratio, summary.signal[method].p], [null, 1]);
  }
  assert.deepEqual([calls, summary.pseudotime.oriented, summary.pseudotime.failed], [[], false, 0]);
  const rooted = await outputsOf({ counts }, { only: ["pseudotime"], root: "A" });
  assert.equal(rooted.summary.pseudotime.oriented, true);
  assert.ok(rooted.table("cells.csv").every(({ pseudotime }) => pseudotime >= 0));
});

test("too few velocity genes end neither velocity pseudotime's run nor the export", async () => {
  const { summary } = await outputsOf({ counts: lineage }, { minR2: 1, trajectory: "velocity", h5ad: true });
  assert.match(summary.pseudotime.failure, /Only 0 of the \d+ fitted genes/);
});

test("without groups, genes are tested in clusters", async () => {
  const { summary, table } = await outputsOf({ counts: { ...lineage, groups: undefined } }, { only: ["signal"] });
  assertAbove(summary.genes.beyond_rest, 20, "flagged genes");
  assert.match(table("genes.csv").find(({ beyond_rest }) => beyond_rest).excess_group, /^k-means \d+$/);
});

test("at rest, a gene's sentence, a latent time and your own coupled fit claim nothing", async () => {
  const [file, own] = [await h5adOf(resting, { cell_type: resting.groups }), scratch("own.h5ad")];
  const options = { only: ["direction"], topGenes: 60, methods: ["stochastic", "dynamical"] };
  const { summary, table } = await outputsOf(file, options);
  assert.deepEqual(summary.latent_time_oriented, { dynamical: false });
  assert.equal(table("cells.csv")[0].oriented_dynamical, 0);
  const name = table("genes.csv").find(({ velocity_gene }) => velocity_gene).gene;
  assert.match((await gene(file, name, { resamples: 2, topGenes: 60 })).sentence, /cannot be told from rest/);

  await fit(file, { method: "unitvelo", topGenes: 100, map: "pca", out: own });
  const refits = (await outputsOf(file, { only: ["direction"], seeds: 1, fit: own, lineage: ["Type 1,Type 2"] })).table;
  assert.equal(refits("lineage.csv").find((row) => row.fit === "your fit").direction, "within the null");
});

test("an outside method is tested against its fits of the twins that split writes", async () => {
  const [file, folder] = [await h5adOf(lineage, { cell_type: lineage.groups }), scratch()];
  const { files } = await split(file, { out: folder, seeds: 1 });
  const twin = await denseCounts(join(folder, "twin-2/counts.h5ad"));
  const totals = (counts) => counts.spliced.map((count, at) => count + counts.unspliced[at]);
  assert.deepEqual(totals(twin), totals(lineage));
  assert.notDeepEqual(twin.spliced, lineage.spliced);

  const options = { only: ["coherence", "signal"], seeds: 1, map: "pca" };
  const { findings } = await analyze(file, {
    ...options,
    external: { own: await fitsOf(folder, files, "stochastic") },
  });
  assertNear(findings.signal.own.ratio / findings.signal.stochastic.ratio, 1, 0.15, "signal");
  assertNear(findings.restingCoherence.own.median, findings.restingCoherence.stochastic.median, 1e-4, "at rest");

  const withoutTwins = files.filter((path) => !path.startsWith("twin"));
  const untested = await analyze(file, {
    ...options,
    external: { own: await fitsOf(folder, withoutTwins, "stochastic") },
  });
  assert.deepEqual(Object.keys(untested.findings.signal), ["stochastic"]);
});

test("a clock is read from its names, judges the flows, and sets the root", async () => {
  const stage = (names) =>
    lineage.groups.map((group) => names[["Progenitor", "Transition", "Young", "Mature"].indexOf(group)]);
  const columns = {
    day: stage(["D0", "12 h", "day 2", "1 week"]),
    embryo: stage(["E9.5", "E10.5", "E18.5", "P0"]),
    backwards: stage(["t30", "t20", "t10", "t-2"]),
    cell_type: lineage.groups,
  };
  const file = await h5adOf(lineage, columns);
  const clockOf = async (time, more) => (await outputsOf(file, { only: ["pseudotime"], time, ...more })).summary;
  const [day, embryo, backwards] = [
    await clockOf("day"),
    await clockOf("embryo"),
    await clockOf("backwards", { root: "Progenitor" }),
  ];
  assert.deepEqual(day.clock.order, ["D0", "12 h", "day 2", "1 week"]);
  assert.deepEqual(embryo.clock.order, ["E9.5", "E10.5", "E18.5", "P0"]);
  const [along, against] = [day, backwards].map(({ clock }) => clock.methods.stochastic);
  assert.deepEqual(
    [along.called_with, along.called_against, against.called_with, against.called_against],
    [3, 0, 0, 3],
  );
  assert.ok(along.cbdir > 0.5 && against.cbdir < -0.5);
  assert.deepEqual(
    [day.pseudotime.root.rule, day.pseudotime.root.group, day.pseudotime.oriented],
    ["time", "Progenitor", true],
  );
  assert.ok(day.clock.sets_root && day.clock.pseudotime_spearman > 0.9);
  assert.ok(!backwards.clock.sets_root && backwards.clock.pseudotime_spearman < -0.9);
  await assert.rejects(analyze(file, { time: "cell_type" }), /no clear order.*"Progenitor"/);
  await assert.rejects(analyze(file, { time: "day", keep: ["Young"] }), /needs two times/);
});

test("reads are told from molecules", async () => {
  const random = generator(1);
  const amplified = (counts) => counts.map((count) => count && 1 + random.negativeBinomial(30 * count, 2 * count));
  const reads = { ...lineage, ...Object.fromEntries(layers.map((layer) => [layer, amplified(lineage[layer])])) };
  const [ofReads, ofMolecules] = [
    await outputsOf({ counts: reads }, { only: ["coherence"] }),
    await outputsOf({ counts: lineage }, { only: ["coherence"] }),
  ];
  assert.deepEqual([ofReads.summary.looks_like_reads, ofMolecules.summary.looks_like_reads], [true, false]);
  assert.match(ofReads.methods, /look like counts of reads/);
});

test("pancreas: the known flows are called, none leaves Epsilon, and the root is oriented", needsShared, async () => {
  const file = shared("data/pancreas.h5ad");
  const { summary, calls, table } = await outputsOf(file, { seeds: 1 });
  for (const call of ["Ngn3 low EP>Ngn3 high EP", "Ngn3 high EP>Pre-endocrine", "Pre-endocrine>Beta"])
    assert.ok(calls.includes(call), call);
  assert.ok(!calls.some((call) => call.startsWith("Epsilon")));
  const [strongest] = Object.entries(summary.signal.stochastic.groups).sort(([, a], [, b]) => b.ratio - a.ratio)[0];
  assert.deepEqual([strongest, summary.pseudotime.oriented, summary.looks_like_reads], ["Ngn3 high EP", true, false]);
  assert.match(table("genes.csv").find((row) => row.gene === "Ins2").flags, /disagrees in sign/);
  assert.match((await gene(file, "Ins2", { resamples: 5 })).sentence, /disagree in sign/);

  await using(file, async (data) => {
    const { pseudotime } = (await data.analyze({ ...quick, only: ["pseudotime"], drop: ["Pre-endocrine"] })).findings;
    assert.deepEqual([pseudotime.oriented, pseudotime.rootDoubt], [false, "flow against it"]);
    const { findings, geneNames } = await data.analyze({ ...quick, only: ["coherence"], keep: ["Ductal"] });
    const { share, genes } = findings.unseenSpeed.stochastic;
    assertAbove(share, 0.9, "unseen speed");
    assert.equal(geneNames[genes[0]], "Malat1");
  });
});

test("pancreas-739: the dynamical model's flows have power", needsShared, async () => {
  const options = { methods: ["dynamical"], only: ["direction"] };
  const { summary, calls } = await outputsOf(shared("data/pancreas-739.h5ad"), options);
  assert.ok(calls.includes("Ngn3 high EP>Pre-endocrine"));
  assert.ok(summary.flows.filter((flow) => flow.null < 0.5).length >= 12);
});

test("the cell cycle's five steps are called, named as a cycle, and tested as a loop", needsShared, async () => {
  const loop = ["G1.S", "S", "G2", "G2.M", "M.G1", "G1.S"];
  const options = { groups: "phase", only: ["pseudotime"], seeds: 1, lineage: loop };
  const { summary, methods } = await outputsOf(shared("data/cell-cycle.h5ad"), options);
  assert.deepEqual(summary.cycles, [loop]);
  assert.deepEqual(
    summary.lineage.boundaries.map(({ direction }) => direction),
    range(5).map(() => "forward"),
  );
  assert.deepEqual([summary.pseudotime.oriented, summary.pseudotime.root.doubt], [false, "cycle"]);
  assert.match(methods, /form a cycle: G1.S → S → G2 → G2.M → M.G1 → G1.S/);
  await assert.rejects(analyze({ counts: lineage }, { lineage: ["Young,Mature,Young"] }), /no boundary twice/);
});

test("stem cells: nothing is called against the days, and pseudotime is right or unoriented", needsShared, async () => {
  await using(shared("data/stem-cell-days.h5ad"), async (data) => {
    const options = { ...quick, groups: "day", only: ["direction", "pseudotime"] };
    const { findings, groups } = await data.analyze(options);
    const dayOf = (group) => Number(groups.names[group].slice(-1));
    for (const { from, to, net, adjustedP } of findings.flows)
      assert.ok(adjustedP > 0.05 || net * (dayOf(to) - dayOf(from)) > 0);
    const days = Array.from(findings.cells.group, dayOf);
    assert.ok(!findings.pseudotime.oriented || spearman(findings.pseudotime.time, days) > 0.5);
    const { pseudotime, clock } = (await data.analyze({ ...options, time: "day" })).findings;
    assertAbove(clock.pseudotimeSpearman, 0.8);
    assertNear(clock.pseudotimeSpearman, spearman(pseudotime.time, days), 1e-4);
  });
});
