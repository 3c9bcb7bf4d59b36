// Whether two files hold the same cells, on files shaped as quantifiers write them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { inspect } from "velosplit";
import { denseCounts, layers, refused, using } from "../support/counts.js";
import {
  alevinFiles,
  barcode,
  folderOf,
  h5adOf,
  lines,
  loomOf,
  matrixText,
  someCells,
  starsoloFiles,
} from "../support/formats.js";
import { range, sum } from "../support/numbers.js";
import { generator } from "../support/random.js";

const { groups: _, ...pool } = await denseCounts({ simulation: { cells: 240, genes: 120, depth: 6 } });
const named = (first, count, nameOf = barcode) => ({
  ...someCells(
    pool,
    range(count).map((cell) => first + cell),
  ),
  cells: range(count).map(nameOf),
});
const counts = named(0, 100);
const withLayers = (own, change) => ({
  ...own,
  ...Object.fromEntries(layers.map((name) => [name, own[name].map(change)])),
});
const bytesOf = (own) => readFileSync(loomOf("a.loom", own));

test("two plates with the same wells, some of them empty, are two samples", async () => {
  const plates = fc.asyncProperty(fc.integer({ min: 0, max: 40 }), async (empty) => {
    const plate = (first) =>
      withLayers(
        named(first, 96, (well) => `${"ABCDEFGH"[well % 8]}${1 + Math.floor(well / 8)}`),
        (value, at) => (at < empty * pool.genes.length ? Number(at % pool.genes.length === 0) : value),
      );
    const found = await inspect(folderOf({ "plate1.loom": bytesOf(plate(0)), "plate2.loom": bytesOf(plate(96)) }));
    assert.deepEqual([found.cells, found.columns.sample, found.notes], [192, ["plate1", "plate2"], []]);
  });
  await fc.assert(plates, { seed: 1, numRuns: 3, examples: [[8]] });
});

test("a part of a sample, its copy under other names, and its cells sequenced again are never stacked on it", async () => {
  const { uniform } = generator(1);
  const again = withLayers(counts, (value) => sum(range(value).map(() => Number(uniform() < 0.6))));
  const repeats = [
    [named(0, 12), /hold 1[12] of the same cells/],
    [named(0, 100, (cell) => `cell-${cell}`), /of the same cells/],
    [again, /of the same cells.*lanes or runs/],
  ];
  for (const [other, message] of repeats)
    await refused([loomOf("a.loom", counts), loomOf("b.loom", other)], message, { distinct: true });
});

test("matching depths without matching expression are asked about", async () => {
  const [depthOf, width] = [(own, cell) => sum(layers.map((name) => sum(someCells(own, [cell])[name]))), 120];
  const byDepth = (own) => ({
    ...someCells(
      own,
      range(100).sort((a, b) => depthOf(own, a) - depthOf(own, b)),
    ),
    cells: own.cells,
  });
  const files = [counts, named(width, 100)].map((own, at) => loomOf(`${at}.loom`, byDepth(own)));
  await refused(files, /may hold \d+ of the same cells.*--distinct/);
  assert.equal((await inspect(files, { distinct: true })).cells, 200);
});

test("simpleaf's h5ad is a copy of its matrix, adds its ambiguous counts, and has symbols beside it", async () => {
  const own = { ...counts, ambiguous: counts.spliced.map((_, at) => at % 3) };
  const h5ad = h5adOf({ ...own, cells: range(100).map(String) }, { barcodes: own.cells }, (file) =>
    file.create_group("uns").create_dataset({ name: "quant_info", data: "{}" }),
  );
  const folder = folderOf({
    ...alevinFiles(own),
    "alevin/quants.h5ad": readFileSync(h5ad),
    "gene_id_to_name.tsv": lines(
      own.genes.map((id, gene) => [id, `Sym${gene}`]),
      "\t",
    ),
  });
  const [whole, alone] = [await inspect(folder), await inspect(h5ad)];
  assert.deepEqual([whole.cells, whole.spliced_total], [100, sum(own.spliced) + sum(own.ambiguous)]);
  assert.equal(alone.checksum, whole.checksum);
  assert.match(whole.notes.join(), /passed over.*quants\.h5ad/);
  assert.equal(await using(folder, async (data) => data.annotations.geneSymbols[3]), "Sym3");
});

function kbFiles(folder, own) {
  const files = {
    "mature.mtx": matrixText(own, "spliced"),
    "nascent.mtx": matrixText(own, "unspliced"),
    "barcodes.txt": lines(own.cells),
    "genes.txt": lines(own.genes),
    ...(folder === "counts_unfiltered" && { "genes.names.txt": lines(own.genes.map((_, gene) => `Sym${gene}`)) }),
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/cells_x_genes.${name}`, text]));
}

test("kb-python's modified and filtered folders replace the unfiltered one, which lends its symbols", async () => {
  for (const chosen of ["counts_unfiltered_modified", "counts_filtered"]) {
    const folder = folderOf({ ...kbFiles("counts_unfiltered", named(0, 200)), ...kbFiles(chosen, counts) });
    const { cells, spliced_total } = await inspect(folder);
    assert.deepEqual([cells, spliced_total], [100, sum(counts.spliced)]);
    const study = await using(folder, (data) => data.gene("sym3", { resamples: 2, approaches: ["bootstrap"] }));
    assert.equal(study.gene, counts.genes[3]);
  }
});

test("STARsolo's samples are named after their runs, and a matrix that is not needed is only noted", async () => {
  const run = (name, own) => starsoloFiles(own, `${name}/${name}.Solo.out/Velocyto/velocyto_filtered/`);
  const several = await inspect(folderOf({ ...run("S1", counts), ...run("S2", named(100, 100)) }));
  assert.deepEqual([several.cells, several.columns.sample], [200, ["S1", "S2"]]);
  const files = {
    ...starsoloFiles(counts, "Solo.out/Velocyto/filtered/"),
    "Solo.out/Gene/raw/matrix.mtx": matrixText(counts, "spliced"),
  };
  const one = await inspect(join(folderOf(files), "Solo.out"));
  assert.equal(one.cells, 100);
  assert.match(one.notes.join(), /passed over.*Gene\/raw\/matrix\.mtx/);
});

test("genes are the same whatever their ids' versions, and are found by symbol", async () => {
  const file = (own, version) =>
    h5adOf(
      { ...own, genes: range(120).map((gene) => `ENSG${String(gene).padStart(11, "0")}${version}`) },
      {},
      (root) => {
        root.get("var").create_dataset({ name: "gene_symbols", data: pool.genes });
        root.get("var").create_attribute("column-order", ["gene_symbols"]);
      },
    );
  const files = [file(counts, ".4"), file(named(100, 100), ".7"), file(named(200, 40), "")];
  const { genes, cells } = await inspect(files);
  assert.deepEqual([genes, cells], [120, 240]);
  const listed = [...pool.genes.slice(0, 50), "ensg00000000050", "ENSG00000000051.9"];
  const options = { genes: listed, minSharedCounts: 0, only: ["coherence"], seeds: 1, map: "pca" };
  const { findings, unmatchedGenes } = await using(files[0], (data) => data.analyze(options));
  assert.deepEqual([unmatchedGenes, [...findings.genes.fitted]], [[], range(52)]);
});
