import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "velosplit";
import { trial } from "../calibration/trial.js";
import { cellCosines, denseCounts, fittedGenes, layers, quick, small, using } from "../support/counts.js";
import { assertAbove, assertNear, mean, median, pearson, range, sum } from "../support/numbers.js";

const methods = ["stochastic", "steady-state"];
const coherenceOnly = { only: ["coherence"], map: "pca", seeds: 2 };

for (const setting of [
  { scenario: "lineage", size: 200, depth: 1 },
  { scenario: "branching", size: 2, depth: 1 },
]) {
  test(`default coherence is that of independent halves: ${setting.scenario}, size ${setting.size}`, async () => {
    const trials = [];
    for (const seed of range(2))
      trials.push(await trial(setting, seed + 1, { methods, dispersions: ["cell-aware", "paper"] }));
    const error = (method, dispersion) => mean(trials.map((found) => found[method][dispersion] - found[method].truth));
    for (const method of methods) assertNear(error(method, "cell-aware"), 0, 0.03, method);
    assert.ok(error("steady-state", "paper") < -0.1, "the paper's dispersion should be seen to understate it");
  });
}

test("with no dynamics, coherence is at its null while local coherence is not", async (context) => {
  const { coherence, fits } = (
    await analyze({ simulation: { scenario: "no-dynamics" } }, { ...coherenceOnly, seeds: 5, methods })
  ).findings;
  for (const method of methods) {
    const found = [coherence[method].replicate.median, coherence[method].shuffled.median, fits[method].local.median];
    context.diagnostic(`${method}: replicate, shuffled, local = ${found}`);
    assertNear(found[0], found[1], 0.03, method);
    assertAbove(found[2], 0.15, "local coherence");
  }
});

test("states at rest are coherent only as far as the null within groups", async () => {
  const { replicate, shuffled, shuffledWithinGroups } = (
    await analyze({ simulation: { scenario: "resting-states" } }, coherenceOnly)
  ).findings.coherence.stochastic;
  assertAbove(replicate.median - shuffled.median, 0.1);
  assertNear(replicate.median, shuffledWithinGroups.median, 0.03);
});

test("arrows point to later cells on a lineage, and a late boost reverses them", async () => {
  const forwardShare = (scenario) =>
    using({ simulation: { scenario } }, async (data) => {
      const { map, field } = await data.fit({ methods: ["steady-state"] });
      const stage = data.annotations.columns[0].codes;
      const centre = (group, axis) =>
        mean(stage.flatMap((code, cell) => (code === group ? [map.coordinates[2 * cell + axis]] : [])));
      const onward = [0, 1].map((axis) => centre(2, axis) - centre(0, axis));
      const along = (cell) => sum(onward.map((step, axis) => step * field.arrows.coordinates[2 * cell + axis]));
      return mean(stage.flatMap((code, cell) => (code === 1 ? [Number(along(cell) > 0)] : [])));
    });
  assertAbove(await forwardShare("lineage"), 0.9);
  assertNear(await forwardShare("boost"), 0, 0.2);
});

test("summaries over seeds, groups and genes agree with the cells' own values", async () => {
  const { findings } = await analyze(small, { ...coherenceOnly, seeds: 3 });
  const { replicate, genes, geneCounts, seedAgreement } = findings.coherence.stochastic;
  const seeds = replicate.seeds.map(({ cell }) => cell);
  assertNear(replicate.median, mean(seeds.map(median)), 1e-6);
  assertNear(replicate.cell[5], mean(seeds.map((cell) => cell[5])), 1e-6);
  assertNear(
    replicate.byGroup[1][2],
    mean(seeds.map((cell) => median(cell.filter((_, at) => findings.cells.group[at] === 1)))),
    1e-6,
  );
  assertNear(
    seedAgreement.pearson.mean,
    mean([pearson(seeds[0], seeds[1]), pearson(seeds[0], seeds[2]), pearson(seeds[1], seeds[2])]),
    1e-5,
  );
  assertNear(sum(genes.share), 1, 1e-5);
  assert.ok(
    sum(genes.share.slice(0, genes.carryingHalf - 1)) < 0.5 && sum(genes.share.slice(0, genes.carryingHalf)) >= 0.5,
  );
  for (const { both, either } of geneCounts) assert.ok(both > 0 && both <= either && both <= genes.gene.length);
});

test("the dispersion shown for comparison gives what it gives when chosen", async () => {
  const compared = await analyze(small, { ...coherenceOnly, compareDispersion: true });
  const chosen = await analyze(small, { ...coherenceOnly, dispersion: "paper" });
  assert.deepEqual(compared.findings.otherDispersion, { dispersion: "paper", coherence: chosen.findings.coherence });
});

test("leaving out a group fits what a file without it would", async () => {
  const counts = await denseCounts(small);
  const kept = (_, cell) => counts.groups[cell] !== "Transition";
  const reduced = { ...counts, cells: counts.cells.filter(kept), groups: counts.groups.filter(kept) };
  for (const layer of layers)
    reduced[layer] = counts[layer].filter((value, at) => kept(value, Math.floor(at / counts.genes.length)));
  const options = { ...quick, root: "Progenitor", map: "pca" };
  const { without } = await analyze({ counts }, { ...options, leaveOut: ["Transition"] });
  const { findings } = await analyze({ counts: reduced }, options);
  for (const part of ["genes", "sizes"]) assert.deepEqual(without.findings[part], findings[part]);
  // The two files number their groups differently.
  assert.deepEqual({ ...without.findings.intervals, group: [] }, { ...findings.intervals, group: [] });
  assert.deepEqual(without.findings.pseudotime.rankLow, findings.pseudotime.rankLow);
  // Draws are keyed by a cell's place in its file, so the two splits differ.
  assertNear(
    without.findings.coherence.stochastic.replicate.median,
    findings.coherence.stochastic.replicate.median,
    0.06,
  );

  const [full, part] = await Promise.all(
    [counts, reduced].map((input) => using({ counts: input }, async (data) => (await fittedGenes(data, {})).genes)),
  );
  for (const gene of full.values()) gene.velocity = gene.velocity.filter(kept);
  assertNear(without.velocityCosine.stochastic.median, median(cellCosines(full, part, reduced.cells.length)), 1e-5);
});
