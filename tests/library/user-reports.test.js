// Inputs that went wrong in other tools, each on a small file.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, inspect } from "velosplit";
import { denseCounts, quick, refused, small, using } from "../support/counts.js";
import { fixture } from "../support/files.js";
import {
  alevinFiles,
  barcode,
  fileOf,
  folderOf,
  h5adOf,
  lines,
  loomOf,
  matrixText,
  starsoloFiles,
  tinyCounts,
} from "../support/formats.js";
import { range, sum } from "../support/numbers.js";

const [a, b, c, d, e] = range(5).map(barcode);
const tiny = tinyCounts([a, b, c]);
const typed = (rows) => fileOf("cells.csv", lines([["barcode", "type"], ...rows]));
const one = { cells: [a], genes: ["g"], spliced: [5], unspliced: [2], ambiguous: [3] };

function labels(input, options, column = "type") {
  return using(
    input,
    ({ annotations: { cells, columns } }) => {
      const { levels, codes } = columns.find(({ name }) => name === column);
      return Object.fromEntries(cells.map((cell, at) => [cell, levels[codes[at]]]));
    },
    options,
  );
}

async function totals(input, options) {
  const { spliced_total, unspliced_total } = await inspect(input, options);
  return [spliced_total, unspliced_total];
}

test("a loom's names meet Cell Ranger's, with the unmatched ones counted and shown", async () => {
  const loom = loomOf("s1.loom", tinyCounts([a, b, c].map((bases) => `s1:${bases}x`)));
  const metadata = typed([
    [`${d}-1`, "D"],
    [`${b}-1`, "B"],
    [`${a}-1`, "A"],
  ]);
  assert.deepEqual(await labels(loom, { metadata }), { [`s1:${a}x`]: "A", [`s1:${b}x`]: "B" });
  const [{ matched, unmatched_cells, unmatched_rows, samples }] = (await inspect(loom, { metadata })).tables;
  assert.deepEqual(
    [matched, unmatched_cells, unmatched_rows, samples[0].rule],
    [2, { count: 1, examples: [`s1:${c}x`] }, { count: 1, examples: [`${d}-1`] }, "barcode overlap"],
  );
  assert.equal(Object.keys(await labels(loom, { metadata, allCells: true })).length, 3);
});

test("prefixes of any length are parsed name by name, and no barcode is shortened", async () => {
  const twin = `${a.slice(0, 12)}${a.endsWith("TTTT") ? "AAAA" : "TTTT"}`;
  const cells = [`a:${a}x`, `a:${twin}x`, `blood:${b}x`];
  const found = await labels(loomOf("both.loom", tinyCounts(cells)), {
    metadata: typed([
      [twin, "twin"],
      [b, "B"],
      [a, "A"],
    ]),
  });
  assert.deepEqual(Object.values(found), ["A", "twin", "B"]);
});

test("samples are stacked, not intersected, and a join that could go either way is refused", async () => {
  const looms = [loomOf("one.loom", tinyCounts([a, b, c])), loomOf("two.loom", tinyCounts([c, d, e], 1))];
  const samples = await labels(looms, {}, "sample");
  assert.deepEqual(Object.keys(samples), [
    ...[a, b, c].map((bases) => `one:${bases}`),
    ...[c, d, e].map((bases) => `two:${bases}`),
  ]);
  const metadata = typed([a, b, c, d, e].map((bases) => [bases, bases]));
  await refused(looms, new RegExp(`"${c}" fits a cell of both "one" and "two".*either way`), { metadata });
  assert.equal(Object.keys(await labels(looms, { metadata, match: ["two=none"] })).length, 3);
});

test("the map and clusters that velocyto misorders are not used, and the reason is given", async () => {
  const copied = { _X: Float32Array.of(1, 2, 3), _Y: Float32Array.of(4, 5, 6), Clusters: Int32Array.of(1, 2, 1) };
  const found = await inspect(loomOf("a.loom", tiny, copied, { "velocyto.__version__": "0.17.17" }));
  assert.deepEqual([found.columns, found.embeddings], [{}, []]);
  assert.match(found.notes[0], /Clusters, _X, _Y are not used.*another order/);
  assert.deepEqual((await inspect(loomOf("a.loom", tiny, copied))).columns, { Clusters: ["1", "2"] });
});

test("a loom is read by what it has, whatever version it declares, and not from its summed matrix", async () => {
  const found = await denseCounts(loomOf("a.loom", tiny, { type: ["&#946; cell", "x", "x"] }));
  assert.deepEqual([found.cells, [...found.spliced], found.groups[0]], [tiny.cells, tiny.spliced, "β cell"]);
});

test("kb-python's mature and nascent layers are recognised, and the mapping is shown", async () => {
  const file = h5adOf({ cells: [a], genes: ["g"], mature: [5], nascent: [2], ambiguous: [3], X: [10] });
  const [{ layers, ambiguous }] = (await inspect(file)).samples;
  assert.deepEqual(
    [layers, ambiguous],
    [{ spliced: "mature", unspliced: "nascent", ambiguous: "ambiguous" }, "spliced"],
  );
  assert.deepEqual(await totals(file), [8, 2]);
});

test("a file with only X says what velocity needs and how to get it, and X is never taken unasked", async () => {
  await refused(h5adOf({ cells: [a], genes: ["g"], X: [10] }), /no unspliced layer; found "X".*needs both.*STARsolo/);
  const pyroe = h5adOf({ cells: [a], genes: ["g"], X: [8], unspliced: [2] });
  await refused(pyroe, /no spliced layer.*--spliced/);
  assert.deepEqual(await totals(pyroe, { spliced: "X" }), [8, 2]);
});

test("ambiguous counts follow the quantifier, or the user's choice, and the choice is recorded", async () => {
  const [alevin, starsolo] = [folderOf(alevinFiles(one)), folderOf(starsoloFiles(one))];
  assert.deepEqual(
    [await totals(alevin), await totals(starsolo)],
    [
      [8, 2],
      [5, 2],
    ],
  );
  for (const [ambiguous, expected] of Object.entries({ "leave-out": [5, 2], spliced: [8, 2], unspliced: [5, 5] })) {
    const { totals, ambiguous: recorded } = await using(alevin, (data) => data.input, { ambiguous });
    assert.deepEqual([Object.values(totals), recorded], [expected, [ambiguous]]);
  }
});

test("early STARsolo's three values on a line are spliced, unspliced and ambiguous", async () => {
  const folder = folderOf({
    "matrix.mtx": matrixText(one, ["spliced", "unspliced", "ambiguous"]),
    "barcodes.tsv": a,
    "features.tsv": "ID-g\tg",
  });
  const { spliced_total, unspliced_total, ambiguous_total } = await inspect(folder);
  assert.deepEqual([spliced_total, unspliced_total, ambiguous_total], [5, 2, 3]);
});

test("the same matrix twice is refused, even with ambiguous counts added or beside a good sample", async () => {
  const twice = folderOf(starsoloFiles({ ...tiny, unspliced: tiny.spliced, ambiguous: tiny.unspliced }, "bad/"));
  await refused(twice, /identical/, { ambiguous: "spliced" });
  await refused([loomOf("good.loom", tinyCounts([d, e], 1)), twice], /identical in "bad"/);
});

test("a few fractions in the last cell are found, and taken for estimates", async () => {
  const file = h5adOf({ ...tiny, spliced: [...tiny.spliced.slice(0, -2), 0.5, 2.5] });
  await refused(file, /2 values are fractions.*--round/);
  assert.equal(await using(file, (data) => data.input.rounded, { round: true }), true);
});

test("scaled and logged layers are refused, whether or not rounding is allowed", async () => {
  const raw = { ...tiny, spliced: [1, 2, 1, 2, 4, 2, 3, 2, 3], unspliced: [1, 1, 0, 1, 2, 1, 0, 1, 3] };
  const scaled = (values, then) =>
    values.map((value, at) => then((4 * value) / sum(values.slice(at - (at % 3), at - (at % 3) + 3))));
  for (const then of [(value) => value, Math.log1p]) {
    const file = h5adOf({
      ...raw,
      spliced: scaled(raw.spliced, then),
      unspliced: scaled(raw.unspliced, then),
      X: raw.spliced,
    });
    await refused(file, /normalised or logged.*raw counts/, { round: true });
  }
});

test("an index that is a group of values and a mask is read", async () => {
  assert.deepEqual((await denseCounts(fixture("current.h5ad"))).cells, ["a", "b", "c", "é"]);
});

test("three generations give the same labels, and -1 is missing", async () => {
  for (const name of ["anndata-0.6.h5ad", "int64.h5ad", "current.h5ad"])
    assert.deepEqual(Object.values(await labels(fixture(name))), ["α", "β", undefined, "α"]);
});

test("a column of a few integers is the groups", async () => {
  const { groups, ...counts } = await denseCounts(small);
  const file = h5adOf(counts, { seurat_clusters: Int32Array.from(groups, (name) => name.length % 3) });
  const results = await analyze(file, { only: ["coherence"], seeds: 1, map: "pca" });
  assert.deepEqual([results.groups.column, results.groups.names], ["seurat_clusters", ["1", "2"]]);
});

test("LZF is decoded, and an unknown filter is named", async () => {
  assert.deepEqual(await totals(fixture("lzf.h5ad")), [318, 9]);
  await refused(fixture("bzip2.h5ad"), /compressed with bzip2/);
});

test("a stored PCA and map change no measure", async () => {
  const { groups: _, ...counts } = await denseCounts(small);
  const stored = h5adOf(counts, {}, (file) => {
    const obsm = file.create_group("obsm");
    for (const name of ["X_pca", "X_umap"])
      obsm.create_dataset({ name, data: Float32Array.from(range(800), Math.sin), shape: [400, 2] });
  });
  const [plain, withStored] = [await analyze(h5adOf(counts), quick), await analyze(stored, quick)];
  assert.deepEqual([withStored.findings.map.name, withStored.findings.coherence], ["X_umap", plain.findings.coherence]);
  assert.deepEqual(withStored.findings.pseudotime.rank, plain.findings.pseudotime.rank);
});

test("dense, CSR and CSC, with stored zeros and repeats, are one set of counts", async () => {
  const names = { cells: tiny.cells, genes: tiny.genes };
  const sparse = (format) => (file) => {
    for (const layer of ["spliced", "unspliced"]) {
      const group = file.get("layers").create_group(layer);
      const value = (list, at) => tiny[layer][format === "csr" ? 3 * list + at : 3 * at + list];
      const data = range(3).flatMap((list) => [
        value(list, 2) - Math.sign(value(list, 2)),
        value(list, 1),
        value(list, 0),
        Math.sign(value(list, 2)),
      ]);
      const parts = { data, indices: range(3).flatMap(() => [2, 1, 0, 2]), indptr: [0, 4, 8, 12] };
      for (const [name, values] of Object.entries(parts)) group.create_dataset({ name, data: Int32Array.from(values) });
      group.create_attribute("encoding-type", `${format}_matrix`);
      group.create_attribute("shape", Int32Array.of(3, 3));
    }
  };
  const { checksum } = await inspect(h5adOf(tiny));
  for (const format of ["csr", "csc"])
    assert.equal((await inspect(h5adOf(names, {}, sparse(format)))).checksum, checksum);
});
