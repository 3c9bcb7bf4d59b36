// Tables and fits joined to the right cells, however each side names them.
import assert from "node:assert/strict";
import { test } from "node:test";
import h5wasm from "h5wasm/node";
import { analyze, fit, inspect } from "velosplit";
import { denseCounts, refused, using } from "../support/counts.js";
import { scratch } from "../support/files.js";
import { barcode, fileOf, h5adOf, lines, loomOf, someCells, tinyCounts } from "../support/formats.js";
import { range } from "../support/numbers.js";

const bases = range(60).map(barcode);
const labelOf = (cell) => `type ${cell % 7}`;
const plain = h5adOf(tinyCounts(bases));
const annotationsOf = (input, options) => using(input, async (data) => data.annotations, { ...options, workers: 1 });

async function labelsOf(input, metadata, name = "cell_type") {
  const { levels, codes } = (await annotationsOf(input, { metadata })).columns.find((own) => own.name === name);
  return codes.map((code) => levels[code]);
}

test("barcodes in any column go before row numbers, on either side", async () => {
  const numbered = h5adOf(tinyCounts(range(60).map(String)), { barcodes: bases });
  const kept = range(60).filter((cell) => cell % 6 > 0);
  const byNumber = [["", "barcodes", "cell_type"], ...kept.map((cell, row) => [row + 1, bases[cell], labelOf(cell)])];
  const byBarcode = [["", "cell_type"], ...kept.map((cell) => [bases[cell], labelOf(cell)])];
  for (const input of [numbered, plain])
    for (const rows of [byNumber, byBarcode])
      assert.deepEqual(await labelsOf(input, fileOf("a.csv", lines(rows))), kept.map(labelOf));
});

test("Rhapsody's numbered cells meet velocyto's names for them", async () => {
  const numbers = range(60).map((cell) => 1000 + 7919 * cell);
  const loom = loomOf("wta.loom", tinyCounts(numbers.map((number) => `wta:${number}x`)));
  const rows = numbers.map((number, cell) => [`"${number}"`, labelOf(cell)]).reverse();
  assert.deepEqual(await labelsOf(loom, fileOf("a.csv", lines([["", "cell_type"], ...rows]))), range(60).map(labelOf));
});

test("a quote inside an unquoted label is text, and one that is never closed is an error", async () => {
  const table = (label) => {
    const labels = range(60).map((cell) => (cell % 20 === 5 ? label : "early"));
    return [
      labels,
      fileOf("a.tsv", lines([["barcode", "cell_type"], ...bases.map((name, cell) => [name, labels[cell]])], "\t")),
    ];
  };
  const [labels, file] = table('"stem-like" cells');
  assert.deepEqual(await labelsOf(plain, file), labels);
  const open = lines([["barcode", "cell_type"], ...bases.map((name, cell) => [name, cell === 9 ? '"a' : '"b,c"'])]);
  await refused(plain, /quot/i, { metadata: fileOf("a.csv", open) });
});

test("labels are merged by Unicode form, and near twins are pointed out", async () => {
  const spellings = ["Na\u00efve", "Nai\u0308ve", "Ductal", "DUCTAL"];
  const metadata = fileOf(
    "a.csv",
    lines([["", "cell_type"], ...bases.map((name, cell) => [name, spellings[cell % 4]])]),
  );
  const { columns, notes } = await inspect(plain, { metadata });
  assert.deepEqual(columns.cell_type.toSorted(), ["DUCTAL", "Ductal", "Na\u00efve"]);
  assert.match(notes.join(), /"Ductal".*"DUCTAL"|"DUCTAL".*"Ductal"/);
});

test("Visium's positions are the pixels, and a data frame in obsm is a map", async () => {
  const header = ["barcode", "in_tissue", "array_row", "array_col", "pxl_row_in_fullres", "pxl_col_in_fullres"];
  const rows = bases.map((name, spot) => [`${name}-1`, 1, spot >> 3, spot % 8, 1500 + spot, 9000 - spot]);
  const [spots] = (await annotationsOf(plain, { embedding: fileOf("tissue_positions.csv", lines([header, ...rows])) }))
    .embeddings;
  assert.deepEqual(
    spots.coordinates.map(Math.abs),
    rows.flatMap((row) => [row[5], row[4]]),
  );

  const framed = h5adOf(tinyCounts(bases), {}, (file) => {
    const frame = file.create_group("obsm").create_group("UMAP");
    frame.create_attribute("column-order", ["UMAP1", "UMAP2"]);
    frame.create_dataset({ name: "_index", data: bases });
    for (const axis of [1, 2])
      frame.create_dataset({ name: `UMAP${axis}`, data: Float64Array.from(range(60), (cell) => axis * cell) });
  });
  assert.deepEqual((await annotationsOf(framed)).embeddings, [
    { name: "UMAP", coordinates: range(60).flatMap((cell) => [cell, 2 * cell]) },
  ]);
});

test("coordinates may have their thousands marked", async () => {
  for (const written of ["1,234.5", "1.234,5", "1\u202f234,5"]) {
    const rows = bases.map((name, cell) => [name, written, cell + 0.5]);
    const metadata = fileOf("a.tsv", lines([["cell", "x", "y"], ...rows], "\t"));
    assert.deepEqual((await annotationsOf(plain, { metadata })).embeddings[0].coordinates.slice(0, 2), [1234.5, 0.5]);
  }
});

const { groups: _, ...simulated } = await denseCounts({ simulation: { cells: 200, genes: 80, depth: 6 } });
const counts = { ...simulated, cells: range(200).map(barcode) };
const quick = { only: ["coherence"], seeds: 1, map: "pca" };

async function ownFit(own, change = () => {}) {
  const out = scratch("own.h5ad");
  await fit({ counts: own }, { out, map: "pca", method: "steady-state" });
  const file = new h5wasm.File(out, "a");
  change(file);
  file.close();
  return out;
}

test("a fit whose barcodes were cut to 12 bases joins its loom", async () => {
  const loom = loomOf("s1.loom", { ...counts, cells: counts.cells.map((name) => `s1:${name}x`) });
  const reversed = someCells(counts, range(200).reverse());
  const cut = await ownFit({ ...reversed, cells: reversed.cells.map((name) => name.slice(0, 12)) });
  const { findings } = await analyze(loom, { ...quick, fit: cut });
  assert.equal(findings.cells.index.length, 200);
  assert.ok(findings.ownFit.cosine.median > 0.99);
});

test("a fit is known as veloVI's, and settings that are not followed are named", async () => {
  const source = h5adOf(counts);
  const velovi = await ownFit(counts, (file) =>
    file.get("layers").create_dataset({ name: "latent_time_velovi", data: [0] }),
  );
  assert.deepEqual(await using(source, async (data) => data.settings.methods, { fit: velovi }), ["velovi"]);
  const other = await ownFit(counts, (file) => {
    file.get("uns/velocity_params").create_dataset({ name: "perc", data: new Int32Array([40, 60]) });
    file.get("uns/neighbors/params").create_dataset({ name: "use_rep", data: "X" });
  });
  const { findings } = await analyze(source, { ...quick, fit: other });
  assert.match(findings.ownFit.notes.join(" "), /perc 40,60.*use_rep="X"/);
});
