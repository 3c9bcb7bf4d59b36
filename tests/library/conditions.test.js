import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, pack } from "velosplit";
import { comparedFlows, twoConditions } from "../calibration/two-conditions.js";
import { denseCounts, using } from "../support/counts.js";
import { parseCsv, readText, reportText, scratch } from "../support/files.js";
import { h5adOf } from "../support/formats.js";

const size = { cells: 800, genes: 150, depth: 4 };
const options = { only: ["direction"], map: "pca", components: 10, conditions: "condition" };
const stalled = { simulation: { scenario: "stalled", ...size } };
const lineage = await denseCounts({ simulation: { scenario: "lineage", ...size, cells: 500 } });

test("a stall is found, and each condition's own results are those of its cells alone", async () => {
  const out = scratch();
  const { findings } = await analyze(stalled, { ...options, out });
  const { conditions } = JSON.parse(readText(out, "summary.json"));
  assert.equal(conditions.sentence, "In Knockout, against Control, Young → Mature is weaker.");
  assert.match(conditions.caveat, /cannot be told from a batch/);
  const stall = conditions.flows.find(({ to }) => to === "Mature");
  assert.ok(
    stall.difference_low < stall.difference && stall.difference < stall.difference_high && stall.difference_high < -0.2,
  );
  assert.deepEqual(parseCsv(readText(out, "conditions.csv")), conditions.flows);
  assert.deepEqual(conditions.each.Control.terminal_states, ["Mature"]);

  const alone = await analyze(stalled, { ...options, conditions: undefined, keep: ["condition=Knockout"] });
  const { signal, flows } = findings.conditions.each[1].fit;
  assert.deepEqual([signal.groups, flows], [alone.findings.signal.stochastic.groups, alone.findings.flows]);
});

test("a shallower and smaller condition has weaker flows of its own, and no difference", async () => {
  const input = await twoConditions(lineage, 1, { kept: [0.15, 0.15], share: () => 0.35 });
  const { each, flows } = (await analyze(input, options)).findings.conditions;
  assert.ok(each[1].fit.flows.every(({ net }, at) => Math.abs(net) < Math.abs(each[0].fit.flows[at].net)));
  assert.equal(flows.filter(({ low, high }) => low < 0 && high > 0).length, 3);
});

test("whole samples are resampled, so that what they share widens the interval", async () => {
  const resting = await denseCounts({ simulation: { scenario: "resting-states", ...size, cells: 500 } });
  // One of the treated samples does not move.
  const mixed = (layer) =>
    lineage[layer].map((count, at) => (Math.floor(at / size.genes) % 4 === 1 ? resting[layer][at] : count));
  const obs = {
    cell_type: lineage.groups,
    condition: lineage.cells.map((_, cell) => (cell % 2 ? "a drug" : "WT")),
    mouse: lineage.cells.map((_, cell) => `mouse ${cell % 4}`),
  };
  const input = await h5adOf({ ...lineage, spliced: mixed("spliced"), unspliced: mixed("unspliced") }, obs);
  const [byCells, bySamples] = [
    await comparedFlows(input, options),
    await comparedFlows(input, { ...options, samples: "mouse" }),
  ];
  assert.ok(byCells.some(({ high }) => high < 0));
  assert.deepEqual(
    bySamples.map(({ excludesZero }) => excludesZero),
    [false, false, false],
  );
});

test("conditions that are files are numbered in a report, and a group that one lacks is named", async () => {
  const paths = ["patient-smith", "patient-jones"].map((name) => scratch(`${name}.velosplit`));
  for (const [at, out] of paths.entries()) {
    const counts = await denseCounts({ simulation: { scenario: "lineage", ...size, cells: 240, sample: at } });
    await pack(
      { counts: { ...counts, groups: counts.groups.map((group) => (at && group === "Mature" ? "Young" : group)) } },
      { out },
    );
  }
  const out = scratch();
  await analyze(paths, { ...options, conditions: "sample", baseline: "Patient-Smith", out });
  const { conditions } = JSON.parse(readText(out, "summary.json"));
  assert.equal(conditions.baseline, "patient-smith");
  assert.match(conditions.caveat, /each have one sample/);
  const lost = conditions.flows.find(({ from, to }) => [from, to].includes("Mature"));
  assert.deepEqual([lost.difference, lost.reason], [null, "patient-jones has 0 cells of Mature"]);
  assert.doesNotMatch(reportText(readText(out, "report.html")), /smith|jones/i);
});

test("cells with no sample are no sample of their own, and cells with no condition are counted", async () => {
  const obs = {
    cell_type: lineage.groups,
    dose: lineage.cells.map((_, cell) => ["10", "5", "10", "5", ""][cell % 5]),
    mouse: lineage.cells.map((_, cell) => (cell % 3 ? `mouse ${(cell % 5) % 2}` : "")),
  };
  const out = scratch();
  await analyze(await h5adOf(lineage, obs), { ...options, conditions: "dose", samples: "mouse", out });
  const { sentence, caveat } = JSON.parse(readText(out, "summary.json")).conditions;
  assert.match(sentence, /between dose 5 and dose 10/);
  assert.match(caveat, /each have one sample.* leaves out 100 cells with no condition\.$/);
});

test("three conditions of cells at rest get one plain answer", async () => {
  const out = scratch();
  await analyze(
    { simulation: { scenario: "resting-states", ...size, cells: 600, donors: 3 } },
    { ...options, conditions: "donor", out },
  );
  const { sentence, each } = JSON.parse(readText(out, "summary.json")).conditions;
  assert.equal(sentence, "There is no evidence that any transition differs between Donor 1 and any other condition.");
  assert.deepEqual(
    Object.values(each).flatMap(({ terminal_states }) => terminal_states),
    [],
  );
});

test("conditions that cannot be compared are refused", () =>
  using(stalled, async (data) => {
    const refusals = [
      [{ conditions: "cell_type" }, /cannot be both the conditions/],
      [{ keep: ["condition=Control"] }, /from 2 to 8 values .* has 1/],
      [{ baseline: "WT" }, /no condition named "WT"/],
    ];
    for (const [changes, message] of refusals) await assert.rejects(data.analyze({ ...options, ...changes }), message);
  }));
