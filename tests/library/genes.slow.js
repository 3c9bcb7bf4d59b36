import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, gene } from "velosplit";
import { cellCoverage, curvatureCoverage, samplesOf, slopeCoverage } from "../calibration/coverage.js";
import { denseCounts, quick, small, using } from "../support/counts.js";
import { assertAbove, assertNear, mean, median, range } from "../support/numbers.js";

// A small part of `npm run coverage`. With so few intervals, the tolerance is wider than its limits.
const simulation = { scenario: "lineage", cells: 800, genes: 120, depth: 3 };

for (const method of ["steady-state", "stochastic"]) {
  test(`${method} intervals cover the estimator's mean over fresh data sets`, async () => {
    const { cells: slopes } = await slopeCoverage(
      samplesOf(simulation),
      method,
      { cells: {} },
      { fresh: 24, tested: 4 },
    );
    assertAbove(slopes.intervals, 150);
    assertNear(slopes.coverage, 0.95, 0.045, "slopes");
    assertNear(slopes.width, 1.1, 0.25, "width over the true one");
    const [all, empty] = await cellCoverage(simulation, method, { fresh: 24, tested: 1 });
    assertNear(all.coverage, 0.95, 0.03, "cells");
    assertNear(empty.coverage, 0.95, 0.04, "cells with no unspliced counts");
  });
}

test("with donor effects, resampling donors covers and resampling cells does not", async () => {
  const designs = { donors: { donors: "donor" }, cells: {} };
  const found = await slopeCoverage(
    samplesOf({ ...simulation, cells: 1500, depth: 8, donors: 8 }),
    "stochastic",
    designs,
    { fresh: 24, tested: 4 },
  );
  assertNear(found.donors.coverage, 0.95, 0.045);
  assert.ok(found.cells.coverage < 0.85, String(found.cells.coverage));
});

test("curvature intervals cover on unflagged genes", async () => {
  const found = await curvatureCoverage({ ...simulation, cells: 2000, genes: 50 }, { tested: 12, at: "Transition" });
  assertAbove(found.unflagged, 0.6);
  assertNear(found.gamma.coverage, 0.95, 0.045);
  assertNear(found.withState.coverage, 0.95, 0.045);
});

for (const design of [
  {},
  { strata: "cell_type" },
  { donors: "donor" },
  { redoPreprocessing: true },
  { methods: ["dynamical"] },
]) {
  test(`a gene's study agrees with its row of the table, for any number of workers: ${JSON.stringify(design)}`, async () => {
    const input = { simulation: { ...small.simulation, genes: 40, donors: 6 } };
    const options = { ...design, resamples: 100, only: ["intervals"], map: "pca" };
    const [method] = design.methods ?? ["stochastic"];
    const { findings: first, geneNames } = await analyze(input, { ...options, resamples: 2 });
    const { speed, used } = first.fits[method];
    const at = [...used.keys()].filter((position) => used[position]).sort((a, b) => speed[b] - speed[a])[0];
    const name = geneNames[first.genes.fitted[at]];
    const { findings, groups } = await analyze(input, { ...options, pick: [name], workers: 3 });
    const study = await gene(input, name, { ...options, workers: 1 });
    const { intervals } = findings;
    const { gamma, velocity, low, draws, design: drawn } = study.bootstrap;
    assert.deepEqual(
      [study.gamma, gamma.low, gamma.high, velocity.low, velocity.signKept],
      [
        findings.fits[method].gamma[at],
        intervals.gammaLow[at],
        intervals.gammaHigh[at],
        intervals.velocityLow[at],
        intervals.signKept[at],
      ],
    );
    assert.deepEqual([study.place.name, drawn], [groups.names[intervals.group[at]], intervals.design]);
    assertNear(study.velocity, intervals.velocity[at], 1e-4);
    assertNear(study.velocity, study.place.unspliced - study.gamma * study.place.spliced, 1e-4);
    assertNear(intervals.rising[at], mean(low.map((end) => Number(end > 0))), 1e-6);
    assertNear(velocity.signKept, mean(draws.velocity.map((value) => Number(value * study.velocity > 0))), 1e-6);
    assert.ok(gamma.low < study.gamma && study.gamma < gamma.high && new Set(draws.gamma).size > 50);
    assert.equal(
      intervals.gammaLow.filter(Number.isFinite).length,
      method === "dynamical" ? 1 : used.filter(Boolean).length,
    );
    assert.match(
      study.sentence,
      new RegExp(
        `${name} in ${study.place.name}.*splicing time.*${method} model.*100 resamples.*95% bootstrap interval`,
      ),
    );
  });
}

test("too few donors or resamples give a range, which is not called a 95% interval", async () => {
  for (const [donors, options] of [
    [4, { donors: "donor" }],
    [1, { resamples: 99 }],
  ]) {
    const { bootstrap, sentence } = await gene({ simulation: { ...small.simulation, donors } }, "gene-2", {
      ...options,
      approaches: ["bootstrap"],
    });
    assert.equal(bootstrap.design.isRange, true);
    assert.deepEqual(
      [bootstrap.gamma.low, bootstrap.gamma.high],
      [Math.min(...bootstrap.draws.gamma), Math.max(...bootstrap.draws.gamma)],
    );
    assert.match(sentence, /ranged from .*too few .* for a 95% interval/);
  }
});

test("a group that lies in one donor gets no donor interval, and its missing resamples are counted", async () => {
  await using(small, async (data) => {
    const options = { donors: "cell_type", at: "Transition", approaches: ["bootstrap"] };
    const { bootstrap, sentence } = await data.gene("gene-2", options);
    assert.deepEqual([bootstrap.gamma.isRange, bootstrap.velocity.isRange], [false, true]);
    assertNear(bootstrap.velocity.failed / 200, (7 / 8) ** 8, 0.1);
    assert.match(sentence, new RegExp(`Over ${200 - bootstrap.velocity.failed} of 200.*too few donors there`));
    const width = ({ low, high }) => median(high.map((end, cell) => end - low[cell]));
    assertAbove(
      width(bootstrap),
      width((await data.gene("gene-2", { approaches: ["bootstrap"] })).bootstrap),
      "cells' intervals",
    );
  });
});

test("a picked gene that is no longer fitted does not stop the analysis without a group", async () => {
  await using({ simulation: { ...small.simulation, genes: 40 } }, async (data) => {
    const options = {
      methods: ["dynamical"],
      only: ["intervals"],
      resamples: 2,
      leaveOut: ["Progenitor", "Transition"],
      map: "pca",
    };
    const { findings, without, geneNames } = await data.analyze(options);
    const usedIn = ({ genes, fits }) => [...genes.fitted].filter((_, at) => fits.dynamical.used[at]);
    const lost = usedIn(findings).find((position) => !usedIn(without.findings).includes(position));
    const picked = await data.analyze({ ...options, pick: [geneNames[lost]] });
    assert.deepEqual(
      [picked.findings, picked.without.findings].map(
        ({ intervals }) => intervals.gammaLow.filter(Number.isFinite).length,
      ),
      [1, 0],
    );
  });
});

test("a planted outlier is the most influential cell, and without it the slope is the clean one", async () => {
  const counts = await denseCounts({ simulation: { ...small.simulation, genes: 400 } });
  const { findings } = await analyze({ counts }, { only: ["intervals"], resamples: 2, map: "pca" });
  const { r2, used } = findings.fits.stochastic;
  const column = findings.genes.fitted[[...used.keys()].sort((a, b) => r2[b] - r2[a])[20]];
  const options = { approaches: ["sensitivity"], at: "Transition" };
  const clean = await gene({ counts }, counts.genes[column], options);
  counts.spliced[77 * 400 + column] += 20 * Math.ceil(Math.max(...clean.cells.ms));
  const withoutCells = [{ label: "my cells", cells: [77] }];
  const { gamma, place, sensitivity } = await gene({ counts }, counts.genes[column], { ...options, withoutCells });
  const [found, , chosen] = sensitivity.subsets.filter(({ kind }) => kind === "exploratory");
  assert.ok(gamma < 0.8 * clean.gamma);
  assert.equal(sensitivity.influential[0], 77);
  assertNear(found.gamma / clean.gamma, 1, 0.08);
  assert.deepEqual(chosen, { ...found, label: "Without my cells" });
  assertNear(found.velocity, place.unspliced - found.gamma * place.spliced, 1e-5);
  const sizes = (kind) => sensitivity.subsets.filter((subset) => subset.kind === kind).map(({ cells }) => cells);
  assert.deepEqual(
    sizes("without group").map((cells) => 400 - cells),
    sizes("only group"),
  );
  assert.equal(sizes("only group").length, 8);
});

test("at one cell, the state's uncertainty widens the curvature interval to about the bootstrap's", async () => {
  await using({ simulation: { ...simulation, cells: 2000 } }, async (data) => {
    const studies = await Promise.all(
      range(25).map((at) => data.gene(`gene-${at + 1}`, { cell: "cell-9", approaches: ["curvature", "bootstrap"] })),
    );
    const usable = studies.filter(({ curvature }) => curvature.intervals);
    const width = ({ low, high }) => high - low;
    for (const { bootstrap, cells, velocity } of studies)
      assert.deepEqual([bootstrap.velocity.low, velocity], [bootstrap.low[8], cells.velocity[8]]);
    assertAbove(usable.length, 8);
    assertAbove(
      median(usable.map(({ curvature: { intervals } }) => width(intervals.withState) / width(intervals.fixedState))),
      1.3,
    );
    assertNear(
      median(
        usable.map(({ curvature, bootstrap }) => width(curvature.intervals.withState) / width(bootstrap.velocity)),
      ),
      1,
      0.3,
    );
  });
});

test("the dynamical model serves every analysis, and its latent time follows the true stages", async () => {
  const { findings } = await analyze(
    { simulation },
    { ...quick, methods: ["dynamical"], root: "Progenitor", map: "pca" },
  );
  const { replicate, shuffled } = findings.coherence.dynamical;
  assertAbove(replicate.median, shuffled.median + 0.2);
  assert.ok(findings.halves.every(({ grid }) => grid.dx.some(Number.isFinite)));
  const stages = range(4).map((stage) =>
    median(findings.fits.dynamical.latentTime.filter((_, cell) => findings.cells.group[cell] === stage)),
  );
  assert.deepEqual(
    stages.toSorted((a, b) => a - b),
    stages,
  );
  assert.ok(stages[0] < 0.25 && stages[3] > 0.7, String(stages));
});

test("a study that cannot be made is refused with its cause", async () => {
  const counts = await denseCounts(small);
  for (const cell of range(400)) counts.spliced[cell * 150] = counts.unspliced[cell * 150 + 2] = 0;
  counts.groups[3] = "";
  await using({ counts }, async (data) => {
    const cases = [
      ["Ins2", {}, /no gene named "Ins2"/],
      ["gene-1", {}, /too few cells with both/],
      ["gene-3", {}, /too few cells with both/],
      ["gene-2", { cell: "AAAC" }, /no cell "AAAC"/],
      ["gene-2", { at: "Beta" }, /no group named "Beta"/],
      ["gene-2", { donors: "group" }, /"group" has no value for 1 cell,/],
      ["gene-2", { donors: "group", strata: "group" }, /not both/],
    ];
    for (const [name, options, message] of cases)
      await assert.rejects(data.gene(name, options), { name: "InputError", message });
  });
});

test("a gene that is not a velocity gene gets the interval of its own study once it is picked", () =>
  using({ simulation: { cells: 300, genes: 80 } }, async (data) => {
    const options = { only: ["intervals"], resamples: 20, map: "pca" };
    const { findings, geneNames } = await data.analyze(options);
    const at = findings.fits.stochastic.used.indexOf(0);
    const name = geneNames[findings.genes.fitted[at]];
    assert.ok(Number.isNaN(findings.intervals.gammaHigh[at]));
    const { intervals } = (await data.analyze({ ...options, pick: [name] })).findings;
    assert.equal(intervals.gammaHigh[at], (await data.gene(name, options)).bootstrap.gamma.high);
  }));
