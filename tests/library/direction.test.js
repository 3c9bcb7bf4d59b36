import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, fit, pack } from "velosplit";
import { cellCosines, denseCounts, fittedGenes, layers, refused, using } from "../support/counts.js";
import { parseCsv, readText, reportText, scratch } from "../support/files.js";
import { fileOf, h5adOf, lines } from "../support/formats.js";
import { assertAbove, assertNear, median, range } from "../support/numbers.js";

const stages = ["Progenitor", "Transition", "Young", "Mature"];
const basic = { only: ["coherence"], map: "pca", seeds: 2, refits: 5 };
const size = { cells: 900, genes: 300, depth: 4 };
const isClear = (flow) => Math.abs(flow.net) > flow.null;
const simulated = (scenario, more) => denseCounts({ simulation: { ...size, scenario, ...more } });
const lineage = await simulated("lineage");
const samples = lineage.cells.map((_, cell) => `mouse ${"abc"[cell % 3]}`);

test("on a lineage, every boundary points forward in every column", async () => {
  const [file, out] = [await h5adOf(lineage, { cell_type: lineage.groups, sample: samples }), scratch()];
  const { findings } = await analyze(file, { ...basic, lineage: [stages.slice(0, 3).join(" -> ")], out });
  const { full, columns } = findings.lineage;
  assert.deepEqual(
    columns.map(({ perturbation, fits }) => [perturbation, fits.length]),
    Object.entries({
      halves: 4,
      cells: 5,
      "sample alone": 3,
      "sample left out": 3,
      settings: 17,
      methods: 1,
      "lineage alone": 1,
    }),
  );
  assert.ok(full.every((flow) => flow.net > flow.null));
  for (const { perturbation, fits, tallies } of columns) {
    assert.ok(
      fits.every(({ flows }) => flows.every(({ net }) => net > 0)),
      perturbation,
    );
    assert.deepEqual(
      tallies.map(({ kept, of }) => [kept, of]),
      range(2).map(() => [fits.length, fits.length]),
    );
  }
  const rows = parseCsv(readText(out, "lineage.csv"));
  assert.equal(rows.length, 2 * 35);
  assert.deepEqual(
    rows
      .filter((row) => row.perturbation === "sample alone")
      .slice(0, 3)
      .map((row) => row.fit),
    samples.slice(0, 3),
  );
  assert.match(
    readText(out, "lineage.txt"),
    /Progenitor → Transition: forward .* It was called that way in \d of 4 refits \(count-split halves\), .* and \d of 1 \(the lineage alone\)\./,
  );
  assert.doesNotMatch(reportText(readText(out, "report.html")), /mouse a/);
});

test("a lineage claimed the wrong way round is backward, and groups that never meet have no boundary", async () => {
  const { findings } = await analyze(
    { counts: lineage },
    { ...basic, seeds: 1, refits: 1, lineage: ["young", "Transition", "Mature"] },
  );
  const [reversed, apart] = findings.lineage.full;
  assert.ok(-reversed.net > reversed.null);
  assert.ok(Number.isNaN(apart.net));
  await assert.rejects(analyze({ counts: lineage }, { lineage: ["Young"] }), /two or more different groups/);
  await assert.rejects(analyze({ counts: lineage }, { lineage: ["Young,Old"] }), /"Old"/);
});

test("with no dynamics, flows are within the null", async (context) => {
  const flows = [];
  for (const seed of range(4)) {
    const counts = await simulated("no-dynamics", { seed, cells: 600 });
    const { pseudotime } = (await analyze({ counts }, { only: ["pseudotime"], refits: 1, clusters: 5, map: "pca" }))
      .findings;
    const groups = Array.from(pseudotime.tree.group, (cluster) => `cluster ${cluster}`);
    flows.push(...(await analyze({ counts: { ...counts, groups } }, { ...basic, only: ["direction"] })).findings.flows);
  }
  context.diagnostic(`${flows.filter(isClear).length} of ${flows.length} beyond the null`);
  assertAbove(flows.length, 30, "boundaries");
  assert.ok(flows.filter(isClear).length <= 0.15 * flows.length);
});

test("a boundary that one sample drives is exposed by leaving that sample out", async () => {
  // Every sample passes through the same states, but only the first is moving.
  const resting = await simulated("resting-states");
  const isMoving = (at) => Math.floor(at / size.genes) % 3 === 0;
  const mixed = Object.fromEntries(
    layers.map((layer) => [layer, lineage[layer].map((count, at) => (isMoving(at) ? count : resting[layer][at]))]),
  );
  const [file, out] = [
    await h5adOf({ ...lineage, ...mixed }, { cell_type: lineage.groups, sample: samples }),
    scratch(),
  ];
  const { findings } = await analyze(file, {
    ...basic,
    seeds: 1,
    refits: 1,
    methods: ["steady-state"],
    lineage: stages.slice(1, 3),
    out,
  });
  const forward = (name) =>
    findings.lineage.columns
      .find(({ perturbation }) => perturbation === name)
      .fits.map(({ flows: [flow] }) => flow.net > flow.null);
  assert.ok(findings.lineage.full[0].net > findings.lineage.full[0].null);
  assert.deepEqual(forward("sample left out"), [false, true, true]);
  assert.deepEqual(forward("sample alone"), [true, false, false]);
  assert.match(readText(out, "lineage.txt"), /no longer clearly forward without mouse a\./);
});

async function withAndWithoutBalance(context, scenario) {
  const simulation = { cells: 1200, genes: 400 };
  const clean = await using({ simulation: { ...simulation, scenario: "lineage" } }, (data) =>
    fittedGenes(data, { minDepth: 0 }),
  );
  return using({ simulation: { ...simulation, scenario } }, async (data) => {
    const found = [];
    for (const batch of [undefined, "sample"]) {
      const { genes } = await fittedGenes(data, { batch, minDepth: 0 });
      const { findings } = await data.analyze({ ...basic, batch });
      const cosine = median(cellCosines(clean.genes, genes, simulation.cells));
      found.push({
        cosine,
        coherence: findings.coherence.stochastic.replicate.median,
        own: findings.samples.sameSampleMean,
        ...findings.balancing,
      });
    }
    context.diagnostic(JSON.stringify(found));
    return found;
  });
}

test("balancing undoes a batch effect that coherence cannot see", async (context) => {
  const [plain, balanced] = await withAndWithoutBalance(context, "batches");
  assertAbove(balanced.cosine - plain.cosine, 0.1, "gain in the cosine with a clean fit");
  assertAbove(plain.coherence, balanced.coherence, "coherence with the batch effect");
  assertAbove(plain.own, 0.95, "same-sample neighbours");
  assertNear(balanced.own, 1 / 3, 0.08, "the same, balanced");
  assert.equal(balanced.apart, 0);
});

test("batches that are stages of the lineage are noticed, and keep their signal", async (context) => {
  const [plain, balanced] = await withAndWithoutBalance(context, "stages");
  assertAbove(balanced.cosine, plain.cosine - 0.05, "cosine with a clean fit");
  // Neighbouring stages blur into each other, and share 40 to 55% of their states over seeds, which straddles the cut of a half.
  assert.deepEqual([balanced.apart >= 2, balanced.pairs], [true, 3]);
});

test("a supplied reduction gives the neighbours, from obsm, a table or packed counts alike", async () => {
  const plain = await using({ counts: lineage }, (data) => data.fit({ components: 6, map: "pca" }));
  const { coordinates } = plain.preprocessed.scores;
  const file = await h5adOf(lineage, {}, (h5) =>
    h5.create_group("obsm").create_dataset({ name: "X_harmony", data: coordinates, shape: [size.cells, 6] }),
  );
  const rows = lineage.cells.map((name, cell) => [name, ...coordinates.subarray(6 * cell, 6 * cell + 6)]);
  const table = fileOf(
    "harmony.csv",
    lines([["", ...range(6).map((axis) => `harmony_${axis + 1}`)], ...rows.reverse()]),
  );
  const packed = scratch("counts.velosplit");
  await pack(file, { reduction: "harmony", out: packed });
  for (const [input, options] of [
    [file, { reduction: "harmony" }],
    [await h5adOf(lineage), { reduction: "Harmony", metadata: [table] }],
    [packed],
  ]) {
    await using(
      input,
      async (data) => {
        assert.match(data.input.reduction, /harmony/);
        assert.deepEqual((await data.fit({ map: "pca" })).preprocessed.neighbours, plain.preprocessed.neighbours);
      },
      options,
    );
  }
  await refused(file, /no reduction named "scvi".*"X_harmony"/, { reduction: "scvi" });
});

test("the user's own fit supplies its cells, genes and settings, and is compared with the refit", async () => {
  const settings = { topGenes: 120, components: 12, neighbours: 17, minR2: 0.3 };
  const own = scratch("own.h5ad");
  await fit({ counts: lineage }, { ...settings, method: "steady-state", drop: ["Mature"], map: "pca", out: own });
  const file = await h5adOf(lineage);
  const cells = lineage.groups.filter((group) => group !== "Mature").length;
  for (const [input, options] of [
    [file, { fit: own }],
    [[own, file], {}],
  ]) {
    const results = await analyze(input, { ...basic, ...options });
    const { ownFit, genes } = results.findings;
    assertAbove(ownFit.cosine.median, 0.9999, "cosine with the own fit");
    assert.deepEqual([results.findings.cells.index.length, genes.fitted.length, ownFit.changed], [cells, 120, []]);
    assert.deepEqual(
      [results.methods, results.options.components, results.options.neighbours],
      [["steady-state"], 12, 17],
    );
  }
  const { ownFit } = (await analyze(file, { ...basic, fit: own, neighbours: 60 })).findings;
  assert.deepEqual(ownFit.changed, ["neighbours"]);
  assert.ok(ownFit.cosine.median < 0.99);
  await refused(
    await h5adOf({ ...lineage, genes: lineage.genes.map((name) => `x${name}`) }),
    /only 0 of the fit's 120 genes/,
    { fit: own },
  );
  await refused(file, /velocity/, { fit: await h5adOf(lineage) });
});
