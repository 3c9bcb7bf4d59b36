import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Blosc, LZ4 } from "numcodecs";
import { analyze, inspect, pack } from "velosplit";
import { denseCounts, layers, quick, refused } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import {
  alevinFiles,
  barcode,
  fileOf,
  folderOf,
  lines,
  matrixText,
  starsoloFiles,
  tableRows,
  tinyCounts,
  zipOf,
  zstdFrame,
} from "../support/formats.js";
import { assertNear, range, sum } from "../support/numbers.js";
import { needsShared, shared } from "../support/shared.js";

const sample = (path) => shared(`data/formats/${path}`);
const inFolder = (folder, pattern) =>
  readdirSync(sample(folder))
    .filter((name) => pattern.test(name))
    .map((name) => sample(`${folder}/${name}`));
const plain = ({ cells, genes, spliced, unspliced }) => ({
  cells,
  genes,
  spliced: [...spliced],
  unspliced: [...unspliced],
});
const mapped = (files, rename, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [rename(name), change(text)]));

const counts = tinyCounts(range(5).map(barcode));
counts.spliced[4] = 1234;
const tables = (write, byGene) =>
  Object.fromEntries(layers.map((layer) => [`${layer}.csv`, write(tableRows(counts, layer, byGene))]));
const kb = (name, layer, own = counts) => ({
  [`${name}.mtx`]: matrixText(own, layer),
  [`${name}.barcodes.txt`]: lines(own.cells),
  [`${name}.genes.txt`]: lines(own.genes),
});
const reversed = {
  cells: [barcode(9), ...counts.cells.toReversed()],
  genes: counts.genes.toReversed(),
  unspliced: [1, 1, 1, ...counts.unspliced.toReversed()],
};
const other = tinyCounts(range(9).map(barcode), 3);

const layouts = {
  "STARsolo, with raw beside filtered": {
    ...starsoloFiles(counts, "Solo.out/Velocyto/filtered/"),
    ...starsoloFiles(other, "Solo.out/Velocyto/raw/"),
    "Solo.out/Gene/raw/matrix.mtx": matrixText(other, "spliced"),
  },
  "GEO's prefixed and gzipped files": mapped(starsoloFiles(counts), (name) => `GSM1_day2_${name}.gz`, gzipSync),
  "zstd and Windows line ends": mapped(
    starsoloFiles(counts),
    (name) => `${name}.zst`,
    (text) => zstdFrame(text.replaceAll("\n", "\r\n")),
  ),
  "lamanno, with each layer in its own order": {
    ...kb("spliced", "spliced"),
    ...kb("unspliced", "unspliced", reversed),
  },
  "kb-python's folders in Cell Ranger's form": Object.fromEntries(
    layers.flatMap((layer) =>
      Object.entries({
        "matrix.mtx": matrixText(counts, layer, true),
        "barcodes.tsv": lines(counts.cells),
        "genes.tsv": lines(counts.genes),
      }).map(([name, text]) => [`${layer}/${name}`, text]),
    ),
  ),
  "alevin-fry": alevinFiles(counts),
  "tables by gene, as R writes them": tables(
    (rows) =>
      lines(
        rows.map((row, at) => row.map((field) => (typeof field === "string" ? `"${field}"` : field)).slice(at ? 0 : 1)),
        " ",
      ),
    true,
  ),
  "tables, one each way round": {
    "Spliced.tsv": lines(tableRows(counts, "spliced"), "\t"),
    "UNSPLICED.tsv": lines(
      tableRows(reversed, "unspliced", true).map((row) => row.toSpliced(1, 1)),
      "\t",
    ),
  },
  "tables from a spreadsheet": tables(
    (rows) =>
      `\ufeffCounts, day 2;;;\r\n;;;\r\n${lines(
        [...rows, [], ["Total", 9, 9, 9], ["From the core facility"]].map((row) => [...row, ""]),
        ";",
      ).replaceAll("\n", "\r\n")}`,
  ),
  "tables with their names last, and a column of remarks": tables((rows) =>
    lines(rows.map(([name, ...rest], at) => [...rest, at ? name : "cell", at ? "checked" : "remarks"])),
  ),
  "tables as featureCounts writes them, one in capitals": {
    "spliced.txt": `# Program:featureCounts\n${lines(
      tableRows(counts, "spliced", true).map(([name, ...rest], at) =>
        at ? [name, 1, 100 * at, "+", 900, ...rest] : ["Geneid", "Chr", "Start", "Strand", "Length", ...rest],
      ),
      "\t",
    )}`,
    "unspliced.txt": lines(tableRows(counts, "unspliced"), "\t").toUpperCase(),
  },
  "tables with row numbers and thousands": tables((rows) =>
    lines(rows.map((row, at) => [at || "", ...row]))
      .replace("1234", '"1,234"')
      .replace(/,3\n/, ",3.0\n"),
  ),
};
for (const [layout, files] of Object.entries(layouts)) {
  test(`${layout}: the same counts from a folder and from a zip`, async () => {
    assert.deepEqual(plain(await denseCounts(folderOf(files))), counts);
    assert.deepEqual(
      plain(await denseCounts(fileOf("run.zip", await zipOf({ ...files, "__MACOSX/._spliced.mtx": "junk" })))),
      counts,
    );
  });
}

test("a Zarr folder is read through each Blosc codec and shuffle, and not with a chunk missing", async () => {
  const large = tinyCounts(
    range(1003).map(barcode),
    0,
    range(8).map((gene) => `gene-${gene}`),
  );
  const store = async (compressor, Codec) => {
    const files = {};
    const array = async (path, values, shape, dtype) => {
      const chunks = shape.with(0, 700);
      files[`${path}/.zarray`] = JSON.stringify({
        zarr_format: 2,
        shape,
        chunks,
        dtype,
        order: "C",
        fill_value: 0,
        filters: null,
        compressor,
      });
      const length = 700 * (shape[1] ?? 1);
      for (const chunk of range(Math.ceil(values.length / length))) {
        const padded = Int32Array.from(range(length), (at) => values[chunk * length + at]);
        files[`${path}/${shape.map((_, axis) => (axis ? 0 : chunk)).join(".")}`] = await Codec.fromConfig(
          compressor,
        ).encode(new Uint8Array(padded.buffer));
      }
    };
    for (const group of [".", "layers", "layers/unspliced", "obs", "var"])
      files[`${group}/.zgroup`] = '{"zarr_format":2}';
    files["layers/unspliced/.zattrs"] = JSON.stringify({ "encoding-type": "csr_matrix", shape: [1003, 8] });
    await array("layers/spliced", large.spliced, [1003, 8], "<i4");
    const parts = {
      "obs/_index": range(1003),
      "var/_index": range(8),
      "layers/unspliced/data": large.unspliced,
      "layers/unspliced/indices": range(8024).map((at) => at % 8),
      "layers/unspliced/indptr": range(1004).map((at) => 8 * at),
    };
    for (const [path, values] of Object.entries(parts)) await array(path, values, [values.length], "<i4");
    return files;
  };
  const { checksum } = await inspect({ counts: large });
  const blosc = (cname, shuffle) => store({ id: "blosc", cname, shuffle, clevel: 5, blocksize: 4096 }, Blosc);
  const stores = [
    await blosc("lz4", 1),
    await blosc("lz4hc", 0),
    await blosc("zstd", 2),
    await blosc("zlib", 1),
    await blosc("blosclz", 1),
    await store({ id: "lz4" }, LZ4),
  ];
  for (const files of stores) assert.equal((await inspect(folderOf(files))).checksum, checksum);
  const { "layers/unspliced/data/3": chunk, ...incomplete } = stores[0];
  await refused(folderOf(incomplete), /lacks \/layers\/unspliced\/data\/3/);
  await refused(folderOf({ ...incomplete, "layers/unspliced/data/3": chunk.subarray(0, -9) }), /damaged or truncated/);
});

test("MatrixMarket files that are given alone find their names beside them", async () => {
  const folder = folderOf(starsoloFiles(counts));
  assert.deepEqual(plain(await denseCounts(layers.map((layer) => join(folder, `${layer}.mtx`)))), counts);
});

test("what is ambiguous is asked, not guessed", async () => {
  const bare = folderOf({
    "spliced.mtx": matrixText(counts, "spliced"),
    "unspliced.mtx": matrixText(counts, "unspliced"),
  });
  await refused(bare, /rows are cells or genes.*--orientation/);
  assert.deepEqual([...(await denseCounts(bare, { orientation: "cells-by-genes" })).spliced], counts.spliced);

  const nameless = { ...counts, cells: [..."abcde"], genes: [..."xyz"] };
  const pair = layers.map((layer, at) => fileOf(`table${at}.csv`, lines(tableRows(nameless, layer, true))));
  await refused(pair, /say which is which/);
  const options = { spliced: "table0", unspliced: "table1" };
  await refused(pair, /--orientation/, options);
  assert.deepEqual(plain(await denseCounts(pair, { ...options, orientation: "genes-by-cells" })), nameless);

  const broken = (from, to, separator) => folderOf(tables((rows) => lines(rows, separator).replace(from, to)));
  await refused(broken("1234", "1.234", ";"), /Line 3 has "1.234", which could be thousands or a decimal/);
  await refused(broken("1234", ""), /Line 3, field 3, has nothing/);
  await refused(broken("1234", "n/a"), /"n\/a" in place of a count/);
  await refused(broken(",1234", ""), /Line 3 has 3 fields, but the header has 4/);
  await refused(
    folderOf({ ...tables(lines), "unspliced.csv": lines(tableRows(counts, "unspliced").slice(0, -1)) }),
    /4 of the spliced table's 5 cells/,
  );
  await refused(folderOf(tables((rows) => Buffer.from(lines(rows).replace("Sox9", "Sé"), "latin1"))), /not UTF-8/);
});

test("one sample gives byte-identical results from every format", needsShared, async () => {
  const metadata = sample("tables/sub300_cells.csv");
  const packed = scratch("a.velosplit");
  const h5ads = inFolder("h5ad", /^sub300/);
  await pack(h5ads[0], { out: packed });
  const dense = await denseCounts(packed);
  assert.equal(sum(dense.spliced), 217_074);
  const inputs = [
    ...h5ads,
    packed,
    sample("loom/sub300_loompy3.loom"),
    inFolder("tables", /csv$/),
    [...inFolder("tables", /gz$/), metadata],
    sample("tables"),
    [folderOf(starsoloFiles(dense)), metadata],
  ];
  const outputs = new Set();
  for (const input of inputs) {
    const out = scratch();
    await analyze(input, { ...quick, out });
    outputs.add(
      String(
        readdirSync(out)
          .filter((name) => name !== "report.html")
          .map((name) => readText(out, name)),
      ),
    );
  }
  assert.deepEqual([inputs.length, outputs.size], [15, 1]);
});

test("real quantifiers' output holds the simulated reads", needsShared, async () => {
  const byName = async (path, options) => {
    const found = await denseCounts(sample(path), options);
    const row = (layer, cell) => [...found[layer].subarray(cell * 60, (cell + 1) * 60)];
    return new Map(
      found.cells.map((name, cell) => [/[ACGT]{16}/.exec(name)[0], layers.flatMap((layer) => row(layer, cell))]),
    );
  };
  const truth = await byName("simulated_reads_truth");
  const lost = (found) =>
    sum([...found].flatMap(([name, row]) => row.map((count, at) => Math.abs(truth.get(name)[at] - count))));
  assert.equal(lost(await byName("kb_nac", { ambiguous: "leave-out" })), 0);
  for (const path of ["starsolo/Solo.out/Velocyto/raw", "loom/velocyto_0.17_simulated_reads.loom"])
    assert.equal(lost(await byName(path)), 11);
  const filtered = await byName("starsolo");
  assert.ok(filtered.size === 81 && lost(filtered) <= 11);
  assert.equal((await inspect(sample("kb_nac"))).spliced_total, 40_763 + 504);
  const { cells, genes, spliced_total } = await inspect(sample("h5ad/scvelo_pancreas_50obs.h5ad"));
  assert.deepEqual([cells, genes, spliced_total], [50, 27_998, 335_512]);
});

test("alevin-fry's samples give their tables' counts and cell types", needsShared, async () => {
  const expected = parseCsv(
    `cell,${readText(sample("alevin_fry_usa/fishpond_toy/example-dat.csv")).split("\n").slice(1).join("\n").replaceAll(" ", "")}`,
  );
  const toy = await denseCounts(sample("alevin_fry_usa/fishpond_toy"));
  assert.deepEqual(
    [...toy.spliced],
    expected.flatMap((row) => toy.genes.map((gene) => row[`${gene}_S`] + row[`${gene}_A`])),
  );
  assert.deepEqual(
    [...toy.unspliced],
    expected.flatMap((row) => toy.genes.map((gene) => row[`${gene}_U`])),
  );

  const organoids = sample("alevin_fry_usa/organoids");
  await refused(organoids, /fractions.*--round/);
  const found = await inspect(organoids);
  assert.deepEqual(
    [found.cells, found.tables[0].matched, found.columns.sample.length, found.genes],
    [3493, 3493, 6, 100],
  );
  assertNear(sum((await denseCounts(organoids, { round: true })).spliced), found.spliced_total, 60);
});

test("real files that cannot be analysed are refused with their cause", needsShared, async () => {
  for (const path of inFolder("refuse", /./))
    await refused(path, /normalised_/.test(path) ? /looks normalised/ : /no unspliced (layer|counts)/);
  assert.equal((await inspect(sample("kb_lamanno"))).cells, 278);
  await refused(sample("kb_lamanno"), /identical/);
});
