import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { analyze } from "velosplit";
import { cellCosines, denseCounts, fittedGenes, using } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { fileOf, folderOf, lines, starsoloFiles } from "../support/formats.js";
import { assertAbove, assertNear, mean, range, sum } from "../support/numbers.js";
import { generator } from "../support/random.js";

const basic = { only: ["coherence"], map: "pca" };
const lineage = { scenario: "lineage", cells: 400, genes: 400, depth: 4 };
const variance = (values) => sum(Array.from(values, (value) => (value - mean(values)) ** 2)) / (values.length - 1);
const geneOf = (counts, layer, gene) => counts.cells.map((_, cell) => counts[layer][cell * counts.genes.length + gene]);

/** The first 80 genes follow a lineage. The others pass through the same states, but at rest. */
async function partlyDynamic(seed) {
  const [moving, resting] = await Promise.all(
    ["lineage", "resting-states"].map((scenario) =>
      denseCounts({ simulation: { ...lineage, genes: 320, scenario, seed } }),
    ),
  );
  const layer = (name) => moving[name].map((count, at) => (at % 320 < 80 ? count : resting[name][at]));
  return { ...moving, spliced: layer("spliced"), unspliced: layer("unspliced") };
}
const counts = await partlyDynamic(1);
const dynamic = counts.genes.slice(0, 80);

test("the score is clearly positive where only the informative genes have dynamics, and follows from the means", async () => {
  const methods = ["steady-state", "stochastic"];
  const { findings } = await analyze({ counts }, { ...basic, methods, informative: dynamic });
  const { scores, verdict, matching } = findings.selection;
  for (const { score, difference, means, beyondNoise } of Object.values(scores)) {
    assertNear(difference, mean(means.informative) - mean(means.control), 1e-6);
    assertNear(
      score / (difference / Math.sqrt(variance(means.informative) / 5 + variance(means.control) / 5)),
      1,
      1e-3,
    );
    assertAbove(score, 5, "score");
    assert.ok(beyondNoise);
  }
  assert.equal(verdict.best, methods.toSorted((a, b) => scores[b].score - scores[a].score)[0]);
  assert.equal(new Set(matching.controls.map(({ genes }) => String(genes))).size, 5);
  for (const controls of matching.controls) {
    const { genes, spliced, exact } = controls;
    assert.deepEqual([new Set(genes).size, genes.filter((gene) => gene < 80).length], [160, 0]);
    assertNear(spliced[7], geneOf(counts, "spliced", genes[7]).filter(Boolean).length / 400, 1e-6);
    const binsOf = (features) =>
      range(features.r2.length).map((gene) =>
        String(
          ["spliced", "unspliced", "r2"].map((name) => {
            const [low, high] = [Math.min(...matching.informative[name]), Math.max(...matching.informative[name])];
            return [1 / 6, 1 / 2, 5 / 6].filter((cut) => features[name][gene] > low + cut * (high - low)).length;
          }),
        ),
      );
    const [wanted, drawn] = [matching.informative, controls].map(binsOf);
    const inBin = (bins, bin) => bins.filter((own) => own === bin).length;
    assertAbove(
      sum([...new Set(wanted)].map((bin) => Math.min(2 * inBin(wanted, bin), inBin(drawn, bin)))),
      exact,
      "controls in their bins",
    );
    assertAbove(exact, 100, "exact matches");
  }
});

test("where the two sets are alike, the score centres on zero over 20 runs", async (context) => {
  const found = [];
  for (const seed of range(20)) {
    const random = generator(seed);
    const informative = range(400)
      .filter(() => random.uniform() < 0.15)
      .map((gene) => `gene-${gene + 1}`);
    const { findings } = await analyze(
      { simulation: { ...lineage, cells: 300, seed } },
      { ...basic, seed, informative },
    );
    found.push(findings.selection.scores.stochastic);
  }
  const scores = found.map(({ score }) => score);
  context.diagnostic(`mean ${mean(scores)}, standard error ${Math.sqrt(variance(scores) / 20)}`);
  assertNear(mean(scores), 0, 2.1 * Math.sqrt(variance(scores) / 20), "mean score");
  assert.ok(found.filter(({ beyondNoise }) => beyondNoise).length <= 2);
});

test("informative genes come by symbol or id in any case, from a set, or as markers", async () => {
  const sets = fileOf(
    "sets.gmt",
    lines(
      [
        ["Moving", "ID:1", ...dynamic, "Nosuch"],
        ["Other", "ID:2", "gene-300"],
      ],
      "\t",
    ),
  );
  await using(folderOf(starsoloFiles(counts)), async (data) => {
    const chosen = async (options) => (await data.analyze({ ...basic, seeds: 1, ...options })).findings.selection;
    const spelled = [...dynamic.map((gene, at) => (at % 2 ? gene.toUpperCase() : `id-${gene}`)), "Nosuch"];
    for (const options of [{ informative: spelled }, { geneSets: sets, informativeSet: "id:1" }]) {
      const { informative, verdict } = await chosen(options);
      assert.deepEqual([[...informative.genes], informative.unmatched, verdict], [range(80), ["Nosuch"], undefined]);
    }
    await assert.rejects(chosen({ geneSets: sets, informativeSet: "mov" }), /no gene set named "mov".*"Moving"/);
    await assert.rejects(
      chosen({ informative: counts.genes.slice(0, 107) }),
      /107 informative genes need 214 controls/,
    );
    await assert.rejects(chosen({ markers: 5 }), /at least two groups/);
    await assert.rejects(chosen({ markers: 5, informative: dynamic }), /in one way/);
    assert.match(
      (await chosen({ informative: dynamic.slice(0, 2) })).scores.stochastic.failure,
      /On the 2 informative genes, in split 1/,
    );
  });
  const { informative } = (await analyze({ counts }, { ...basic, seeds: 1, markers: 4 })).findings.selection;
  assert.equal(informative.source, "markers");
  const varies = (gene) => {
    const means = [...new Set(counts.groups)].map((group) =>
      mean(geneOf(counts, "spliced", gene).filter((_, cell) => counts.groups[cell] === group)),
    );
    return Math.max(...means) > 1.5 * Math.min(...means);
  };
  assert.ok(informative.genes.length > 4 && informative.genes.every(varies));
});

test("angles are those between the two fits, over the genes that both use", async () => {
  await using({ simulation: lineage }, async (data) => {
    const methods = ["steady-state", "stochastic"];
    const [{ cell, genes }] = (await data.analyze({ ...basic, seeds: 1, methods })).findings.angles;
    const fits = [];
    for (const method of methods) fits.push((await fittedGenes(data, { methods: [method] })).genes);
    const shared = fits.map((fit) => new Map([...fit].filter(([name]) => fits.every((other) => other.get(name).used))));
    assert.equal(genes, shared[0].size);
    for (const [at, cosine] of cellCosines(...shared, 400).entries())
      assertNear(cell[at], (Math.acos(cosine) * 180) / Math.PI, 0.05);
  });
});

test("a set of the smoothest genes comes first, however the GMT file is saved", async () => {
  const random = generator(2);
  const all = fileOf("all.gmt", lines([["All", "na", ...dynamic]], "\t"));
  const { pathways } = (await analyze({ counts }, { ...basic, seeds: 1, geneSets: all })).findings;
  const smooth = Array.from(pathways.byMethod.stochastic.genes.slice(0, 40), (gene) => counts.genes[gene]).filter(
    (_, at) => at % 2,
  );
  const rows = [
    ["Moving, all", "ID:0", ...smooth],
    ...range(30).map((set) => [
      `=Still ${set}`,
      `ID:${set + 1}`,
      ...counts.genes.slice(80).filter(() => random.uniform() < 0.1),
    ]),
    ["Tiny", "na", "gene-1"],
  ];
  const options = { ...basic, seeds: 1, positive: ["id:0"], negative: ["tiny", "=Still 1"] };
  const saved = async (name, contents, more) => {
    const out = scratch();
    await analyze({ counts }, { ...options, ...more, geneSets: fileOf(name, contents), out });
    return out;
  };
  const out = await saved("sets.gmt", lines(rows, "\t"));
  const table = parseCsv(readText(out, "pathways.csv"));
  assert.deepEqual(
    [table[0].set, table[0].control, table[1].set.slice(0, 7), table.length],
    ["Moving, all", "positive", "'=Still", 31],
  );
  assert.ok(table[0].adjusted_p < 0.01 && table[1].adjusted_p > 0.05, `${table[0].adjusted_p}, ${table[1].adjusted_p}`);
  const genes = parseCsv(readText(out, "genes.csv"))
    .filter((row) => row.laplacian_stochastic)
    .sort((a, b) => a.laplacian_stochastic - b.laplacian_stochastic);
  const isMember = ({ gene }) => rows[0].includes(gene);
  const total = sum(genes.filter(isMember).map((row) => 1 / row.laplacian_stochastic));
  const steps = genes.map((row) =>
    isMember(row) ? 1 / row.laplacian_stochastic / total : -1 / (genes.length - table[0].size),
  );
  assertNear(table[0].enrichment_score, Math.max(...steps.map((_, at) => sum(steps.slice(0, at + 1)))), 1e-5);
  assert.deepEqual(JSON.parse(readText(out, "summary.json")).pathways.stochastic.controls.at(-1), {
    set: "Tiny",
    control: "negative",
    p: null,
    adjusted_p: null,
  });

  const padded = rows.map(([name, id, ...members]) => [
    `"${name}"`,
    id,
    ...members.map((gene) => gene.toUpperCase()),
    "",
    "",
  ]);
  for (const contents of [
    `\ufeffMy sets\r\n\r\n${lines(padded, "\t").replaceAll("\n", "\r\n")}`,
    gzipSync(lines(padded, ";")),
    lines(padded),
  ])
    assert.equal(
      readText(await saved("sets.gmt", contents, { workers: 1 }), "pathways.csv"),
      readText(out, "pathways.csv"),
    );
  await assert.rejects(saved("sets.gmt", lines(dynamic)), /holds no gene sets/);
});

test("the Laplacian scores in a group follow from the transitions, by plain matrix arithmetic", async () => {
  await using({ counts }, async (data) => {
    const geneSets = fileOf("sets.gmt", lines([["Moving", "na", ...dynamic]], "\t"));
    const [group] = counts.groups;
    const { findings } = await data.analyze({ ...basic, seeds: 1, geneSets, pathwayGroup: group });
    const { start, index, value } = await data.transitions();
    const cells = range(400).filter((cell) => counts.groups[cell] === group);
    const steps = cells.map((from) => {
      const row = cells.map((to) =>
        sum(
          range(start[from + 1] - start[from]).map((at) =>
            index[start[from] + at] === to ? value[start[from] + at] : 0,
          ),
        ),
      );
      return row.map((chance, _, all) => chance / sum(all));
    });
    let settled = cells.map(() => 1 / cells.length);
    for (const _ of range(600))
      settled = cells.map((_, to) => settled.reduce((total, chance, from) => total + chance * steps[from][to], 0));
    const depth = range(400).map((cell) => sum(counts.spliced.slice(320 * cell, 320 * cell + 320)));
    const typical = mean(depth.toSorted((a, b) => a - b).slice(199, 201));
    const { genes, laplacian } = findings.pathways.byMethod.stochastic;
    for (const rank of [0, 50, genes.length - 1]) {
      const x = cells.map((cell) => Math.log1p((counts.spliced[320 * cell + genes[rank]] * typical) / depth[cell]));
      const centre = sum(x.map((own, at) => settled[at] * own));
      const change = sum(
        steps.flatMap((row, from) => row.map((chance, to) => settled[from] * chance * (x[from] - x[to]) ** 2)),
      );
      assertNear(laplacian[rank], change / 2 / sum(x.map((own, at) => settled[at] * (own - centre) ** 2)), 2e-3);
    }
  });
});
