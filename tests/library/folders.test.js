// Folders as people keep them: with copies, stray tables and earlier results.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { analyze, inspect, pack } from "velosplit";
import { denseCounts, layers, refused, using } from "../support/counts.js";
import { readText } from "../support/files.js";
import {
  barcode,
  fileOf,
  folderOf,
  h5adOf,
  lines,
  loomOf,
  matrixText,
  starsoloFiles,
  tableRows,
} from "../support/formats.js";
import { range } from "../support/numbers.js";

const { groups: _, ...all } = await denseCounts({ simulation: { cells: 300, genes: 80, depth: 4 } });
const part = (from, to, name = barcode) => ({
  cells: range(to - from).map((cell) => name(from + cell)),
  genes: all.genes,
  ...Object.fromEntries(layers.map((layer) => [layer, all[layer].slice(80 * from, 80 * to)])),
});
const [one, two] = [part(0, 150), part(150, 300)];
const loom = (counts) => readFileSync(loomOf("a.loom", counts));
const annotations = (input, options) => using(input, (data) => data.annotations, options);
const cellCount = async (input, options) => (await annotations(input, options)).cells.length;
const table = (header, counts, row) => lines([header, ...counts.cells.map((cell, at) => [cell, ...row(at)])]);

test("no cell is read twice, and no sample is passed over", async () => {
  const some = part(0, 120, (cell) => `${barcode(cell)}-1`);
  await refused(
    folderOf({ "s1.loom": loom(one), "annotated.h5ad": readFileSync(h5adOf(some)) }),
    /hold 120 of the same cells/,
  );
  await refused(folderOf({ "all.loom": loom(part(0, 300)), "s2.loom": loom(two) }), /hold 150 of the same cells/);
  assert.equal(await cellCount(folderOf({ "s1.loom": loom(one), "s1.h5ad": readFileSync(h5adOf(one)) })), 150);
  assert.equal(await cellCount(folderOf({ "wt.loom": loom(one), "ko.loom": loom({ ...two, cells: one.cells }) })), 300);
  const days = { "raw/day1.loom": loom(one), "raw/day2.loom": loom(two), "filtered/day1.loom": loom(part(0, 100)) };
  assert.equal(await cellCount(folderOf(days)), 250);
});

test("outputs replace earlier results in an input folder, and nothing else there", async () => {
  const options = { only: ["coherence"], seeds: 1, map: "pca" };
  const own = folderOf({ "s1.loom": loom(one), "genes.csv": "Actb\n", "notes.txt": "mine" });
  await assert.rejects(analyze(own, { ...options, out: own }), /genes.csv is among the inputs/);
  await assert.rejects(pack(own, { out: join(own, "notes.txt") }), /among the inputs/);
  const twice = folderOf({ "s1.loom": loom(one) });
  await analyze(twice, { ...options, out: twice });
  const first = readText(twice, "summary.json");
  await analyze(twice, { ...options, out: twice });
  assert.equal(readText(twice, "summary.json"), first);
});

test("a stray table drops no cell and refuses nothing, but metadata chooses its cells", async () => {
  const few = table(["barcode", "kind"], part(0, 30), (at) => [`k${at % 2}`]);
  const chains = `${few}${one.cells[0]},other\n`;
  assert.equal(await cellCount(folderOf({ "s1.loom": loom(one), "doublets.csv": few, "contigs.csv": chains })), 150);
  assert.equal(await cellCount(folderOf({ "s1.loom": loom(one), "metadata.csv": few })), 30);
});

test("the key of a table is neither its row numbers nor other sequences, and a later table wins", async () => {
  const typesOf = async (counts, ...texts) => {
    const { columns } = await annotations(h5adOf(counts), { metadata: texts.map((text) => fileOf("t.csv", text)) });
    const { levels, codes } = columns.find(({ name }) => name === "type");
    return codes.map((code) => levels[code]);
  };
  const types = range(150).map((at) => `t${at % 7}`);
  const numbered = part(0, 150, (cell) => String(((cell * 37) % 150) + 1));
  const first = (counts, value) =>
    lines([["first", "cell", "type"], ...counts.cells.map((cell, at) => [value(at), cell, types[at]])]);
  assert.deepEqual(
    await typesOf(
      numbered,
      first(numbered, (at) => at + 1),
    ),
    types,
  );
  const sequences = first(one, (at) => barcode(1000 + at));
  assert.deepEqual(
    await typesOf(
      one,
      table(["", "type"], one, (at) => [`old${at % 2}`]),
      sequences,
    ),
    types,
  );
});

test("clusters and maps from one table for each sample are not taken as comparable", async () => {
  const metadata = [one, two].map((counts) =>
    fileOf(
      "t.csv",
      table(["Barcode", "Cluster", "UMAP-1", "UMAP-2"], counts, (at) => [at % 3, at + 0.5, 0.5]),
    ),
  );
  const { columns, embeddings } = await annotations([loomOf("a.loom", one), loomOf("b.loom", two)], { metadata });
  assert.deepEqual([columns.find(({ name }) => name === "Cluster").perFile, embeddings], [true, []]);
});

const quoted = (names, separator) => lines(['"x"', ...names.map((name, at) => `"${at + 1}"${separator}"${name}"`)]);
const nameFiles = {
  "R's write.table": (names) => quoted(names, " "),
  "R's write.table, with tabs": (names) => quoted(names, "\t"),
  "a pandas series": (names) => lines(["0", ...names]),
  "a pandas series with its index": (names) => lines(["\t0", ...names.map((name, at) => `${at}\t${name}`)]),
  "an index with no header": (names) => lines(names.map((name, at) => `${at}\t${name}`)),
  "scanpy's obs and var": (names) =>
    lines([",flag", ...names.map((name, at) => `${name},${at % 2 ? "True" : "False"}`)]),
};
for (const [how, text] of Object.entries(nameFiles)) {
  test(`names as ${how} are read like a plain list`, async () => {
    const files = { ...starsoloFiles(one), "barcodes.tsv": text(one.cells), "features.tsv": text(one.genes) };
    const { cells, genes } = await annotations(folderOf(files));
    assert.deepEqual([cells, genes], [one.cells, one.genes]);
  });
}

test("a sample's name may follow the layer's, even if it is a layer's too", async () => {
  const filesOf = (counts, name) => [
    ...layers.map((layer) => [`${layer}_${name}.mtx`, matrixText(counts, layer)]),
    [`barcodes_${name}.tsv`, lines(counts.cells)],
    [`genes_${name}.tsv`, lines(counts.genes)],
  ];
  const folder = folderOf(Object.fromEntries([...filesOf(one, "S"), ...filesOf(two, "U")]));
  assert.equal((await inspect(folder)).checksum, (await inspect(h5adOf(part(0, 300)))).checksum);
  assert.equal((await annotations(folder)).cells.at(-1), `U:${barcode(299)}`);
});

test("numbers that describe the rows of a table are not counts", async () => {
  for (const byGene of [false, true]) {
    const text = (layer) =>
      lines(tableRows(one, layer, byGene).map((row, at) => [...row, at === 0 ? "score" : 100 + (at % 9)]));
    const folder = folderOf(Object.fromEntries(layers.map((layer) => [`${layer}.csv`, text(layer)])));
    assert.equal((await inspect(folder)).checksum, (await inspect(h5adOf(one))).checksum);
  }
});

test("a quantifier's filtered folder is not cut again, and an empty sample is named", async () => {
  const uneven = { ...one, spliced: one.spliced.map((count, at) => (at < 80 * 20 ? 1000 * count : count)) };
  assert.equal(await cellCount(folderOf(starsoloFiles(uneven, "Velocyto/raw/"))), 20);
  assert.equal(await cellCount(folderOf(starsoloFiles(uneven, "Velocyto/filtered/"))), 150);
  const empty = { ...two, spliced: two.spliced.map(() => 0), unspliced: two.unspliced.map(() => 0) };
  await refused([loomOf("a.loom", one), loomOf("b.loom", empty)], /spliced layer of "b" holds only zeros/);
});
