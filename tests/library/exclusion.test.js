import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, split } from "velosplit";
import { attempt, velosplit } from "../support/command.js";
import { denseCounts, layers, small, using } from "../support/counts.js";
import { readText, scratch } from "../support/files.js";
import { fileOf, h5adOf } from "../support/formats.js";
import { assertNear, sum } from "../support/numbers.js";

const kinds = {
  mitochondrial: ["mt-Co1", "MT-ND4"],
  ribosomal: ["Rpl13a", "RPS4Y1", "Rplp0", "Rpsa", "Rpl22l1"],
  "cell-cycle": ["Top2a", "MKI67", "Pimreg"],
  "malat1-neat1": ["Malat1", "NEAT1"],
};
const lookAlikes = ["Mt1", "MTOR", "Rps6ka1", "RPS19BP1", "Top2b", "Mrpl12"];
const simulated = await denseCounts(small);
const named = [...lookAlikes, ...Object.values(kinds).flat()];
// They come last, since a gene's place in the file keys its random draws.
const counts = { ...simulated, genes: [...simulated.genes.slice(named.length), ...named] };
const excluded = Object.values(kinds).flat();
const isLeft = (at) => at % counts.genes.length < counts.genes.length - excluded.length;
const options = {
  seeds: 1,
  refits: 2,
  resamples: 3,
  map: "pca",
  minSharedCounts: 0,
  redoPreprocessing: true,
  perturbation: "halves",
  holdPreprocessing: true,
};

test("excluded genes give what a file without them gives, and the change is measured", async () => {
  const cut = Object.fromEntries(
    ["genes", ...layers].map((part) => [part, counts[part].filter((_, at) => isLeft(at))]),
  );
  const [all, without, { findings }] = await Promise.all([
    analyze({ counts }, { ...options, only: ["direction"] }),
    analyze({ counts: { ...counts, ...cut } }, options),
    analyze({ counts }, { ...options, excludeGenes: Object.keys(kinds) }),
  ]);
  for (const part of ["genes", "fits", "coherence", "signal", "flows", "intervals", "pseudotime"])
    assert.deepEqual(findings[part], without.findings[part], part);
  const { genes, share, calls } = findings.exclusion;
  assert.deepEqual(
    Array.from(genes, (gene) => counts.genes[gene]),
    excluded,
  );
  for (const layer of layers) assertNear(share[layer], 1 - sum(cut[layer]) / sum(counts[layer]), 0.0006);
  assert.deepEqual([calls.before.flows, calls.after.flows], [all.findings.flows, findings.flows]);
});

test("the command takes names or a file, and says what it could not find", async () => {
  const input = await h5adOf(counts);
  const lists = ["top2a, malat1;Nothing", fileOf("genes.txt", "Top2a\r\n\r\nMalat1\nNothing\n")];
  for (const list of lists) {
    const out = scratch();
    velosplit("analyze", input, "--exclude-genes", list, "--only", "signal", "--map", "pca", "--out", out);
    const { genes, unmatched } = JSON.parse(readText(out, "summary.json")).excluded;
    assert.deepEqual([genes, unmatched], [["Top2a", "Malat1"], ["Nothing"]]);
  }
  for (const [list, message] of [
    ["Nothing", /No gene of the file is among those to exclude/],
    ["missing.txt", /cannot be read/],
  ])
    assert.match(attempt("fit", input, "--exclude-genes", list, "--out", scratch("fit.h5ad")).stderr, message);
});

test("an excluded gene is in no file of split, and cannot be a control, be studied or be the root", async () => {
  const [out, excludeGenes] = [scratch(), ["Malat1"]];
  await split({ counts }, { excludeGenes, seeds: 1, out });
  const written = await using(`${out}/twin-1/counts.h5ad`, ({ annotations }) => annotations.genes);
  assert.deepEqual(
    written,
    counts.genes.filter((gene) => gene !== "Malat1"),
  );
  await using({ counts }, async (data) => {
    const scored = { only: ["signal"], seeds: 1, map: "pca", informative: counts.genes.slice(0, 40) };
    const { selection } = (await data.analyze({ ...scored, excludeGenes: counts.genes.slice(35, 65) })).findings;
    const used = [...selection.informative.genes, ...selection.matching.controls[0].genes];
    assert.deepEqual([used.length, used.filter((gene) => gene >= 35 && gene < 65)], [105, []]);
    await assert.rejects(data.analyze({ excludeGenes, pick: ["Malat1"] }), /"Malat1" is excluded/);
    await assert.rejects(data.gene("Malat1", { excludeGenes }), /"Malat1" is excluded/);
    await assert.rejects(data.analyze({ excludeGenes, rootGene: "Malat1" }), /"Malat1" is excluded/);
  });
});
