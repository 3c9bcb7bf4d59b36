import assert from "node:assert/strict";
import { after, test } from "node:test";
import { analyze } from "velosplit";
import { denseCounts, layers, using } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { assertAbove, range, spearman } from "../support/numbers.js";
import { withTruth } from "../support/truth.js";

const simulation = { scenario: "lineage", cells: 400, genes: 80, depth: 8 };
const trained = ["unitvelo", "velovi", "velovi-raw", "sctour"];
const rooted = { root: "Progenitor" };
const { data, score } = await withTruth(simulation);
after(() => data.close());

for (const [method, more] of [...trained.map((name) => [name, {}]), ["unitvelo", { unitveloTime: "independent" }]]) {
  test(`${method} ${JSON.stringify(more)} recovers time and direction on a lineage`, async (context) => {
    const { cosine, time, fit } = await score(method, { ...rooted, ...more });
    context.diagnostic(`cosine ${cosine.toFixed(2)}, time ${time.toFixed(2)}`);
    assertAbove(cosine, 0.3, "cosine with the true velocity");
    assertAbove(time, 0.7, "Spearman with the true time");
    assert.ok(fit.training.loss.at(-1) < fit.training.loss[0]);
  });
}

test("the root sets the direction of UniTVelo and scTour", async () => {
  for (const method of ["unitvelo", "sctour"]) {
    const { time } = await score(method, { root: "Mature" });
    assertAbove(-time, 0.7, method);
  }
});

test("no direction depends on the order of the cells", async () => {
  const counts = await denseCounts({ simulation });
  const { trueTime } = await score("stochastic");
  const genes = counts.genes.length;
  const timesIn = (order) => {
    const sorted = { genes: counts.genes, cells: order.map((cell) => counts.cells[cell]) };
    for (const layer of layers)
      sorted[layer] = counts[layer].map((_, at) => counts[layer][order[Math.floor(at / genes)] * genes + (at % genes)]);
    return using({ counts: sorted }, (own) =>
      Promise.all(
        ["unitvelo", "velovi", "sctour"].map(async (method) => {
          const { latentTime, cells } = await own.fit({ methods: [method], map: "pca" });
          return spearman(
            latentTime,
            Array.from(cells, (cell) => trueTime[order[cell]]),
          );
        }),
      ),
    );
  };
  const forward = range(simulation.cells).sort((a, b) => trueTime[a] - trueTime[b]);
  const [sorted, reversed] = [await timesIn(forward), await timesIn(forward.toReversed())];
  // scTour's rule goes by depth, which says nothing here: its direction need not be right, only the same.
  for (const times of [sorted, reversed]) for (const time of times.slice(0, 2)) assertAbove(time, 0.6);
  assertAbove(sorted[2] * reversed[2], 0.6, "sctour");
});

test("trained methods stand beside the others, named quick, with the same bits on any number of workers", async () => {
  const input = { simulation: { ...simulation, cells: 200, genes: 24 } };
  const options = { methods: trained, ...rooted, seeds: 1, resamples: 5, refits: 2, map: "pca", extrinsic: true };
  const [one, two] = [scratch(), scratch()];
  const losses = new Set();
  const onUpdate = ({ findings }) => losses.add(findings.losses["velovi-raw"]?.length);
  const { findings } = await analyze(input, { ...options, out: one, workers: 1, onUpdate });
  await analyze(input, { ...options, out: two, workers: 2 });
  for (const name of ["summary.json", "cells.csv", "genes.csv"]) assert.equal(readText(one, name), readText(two, name));

  const summary = JSON.parse(readText(one, "summary.json"));
  for (const method of trained) {
    const { median, shuffled_median, schedule } = summary.coherence[method];
    assert.equal(schedule, "quick");
    assert.ok(median > shuffled_median && median < 1, method);
    assertAbove(findings.pseudotime.ownTimes[method], 0.7, method);
  }
  assert.equal(summary.intervals.method, "stochastic");
  assert.equal(summary.angles.length, 6);
  const [cell] = parseCsv(readText(one, "cells.csv"));
  assert.ok(cell.intrinsic_velovi < 0 && cell.extrinsic_velovi < 0 && cell.schedule === "quick");
  assert.ok(
    [...losses].some((points) => points > 0 && points < 100),
    "the loss is reported while it trains",
  );
});

test("the estimate grows with the schedule, and forgets what has been trained", async () => {
  const options = { methods: ["sctour"], only: ["coherence"], seeds: 1, map: "pca", ...rooted };
  const quick = await data.estimate({ ...options, seed: 5 });
  assertAbove((await data.estimate({ ...options, methods: ["velovi-raw"], schedule: "published" })) / quick, 3);
  await data.analyze({ ...options, seed: 5 });
  assertAbove(quick / (await data.estimate({ ...options, seed: 5 })), 3);
});
