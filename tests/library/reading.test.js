import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { inspect, pack, simulate } from "velosplit";
import { denseCounts, layers, namedCounts, refused, small, using } from "../support/counts.js";
import { fixture, scratch } from "../support/files.js";
import { barcode, folderOf, h5adOf, zipOf, zstdFrame } from "../support/formats.js";
import { assertNear, mean, pearson, range, sum } from "../support/numbers.js";
import { generator } from "../support/random.js";

const forms = ["int64", "big-endian", "half-floats", "shuffled-capitals", "lzf", "zstd", "current"].map(
  (name) => `${name}.h5ad`,
);
const stores = ["version-2", "version-3", "sharded"].map((name) => `${name}.zarr.zip`);
const scores = Buffer.from(Float32Array.of(1, 0.5, 3, 3).buffer);

for (const name of [...forms, ...stores, "version-1.velosplit"]) {
  test(`${name} is read whole`, async () => {
    const { spliced, unspliced } = await denseCounts(fixture(name));
    assert.deepEqual([...spliced], [1, 0, 300, 0, 2, 0, 4, 0, 5, 0, 0, 6]);
    assert.deepEqual([...unspliced], [0, 1, 0, 2, 0, 0, 0, 0, 3, 1, 1, 1]);
    assert.deepEqual(await using(fixture(name), (data) => data.annotations), {
      cells: ["a", "b", "c", "é"],
      genes: ["G", "G-2", "G-1"],
      columns: [
        { name: "type", levels: ["β", "α"], codes: [1, 0, -1, 1] },
        { name: "louvain", levels: ["2", "10"], codes: [1, 0, 0, 1] },
        { name: /zarr|current/.test(name) ? "G1-S" : "G1/S", levels: ["1", "3"], codes: [0, -1, 1, 1] },
      ],
      embeddings: ["X_tsne", "spatial"].map((embedding) => ({
        name: embedding,
        coordinates: [0, 1, 2, 3, 4, 5, 6, 7],
      })),
      simulated: false,
      // The other fixtures have no column of numbers.
      ...(!/velosplit|zarr|current/.test(name) && {
        measurements: [{ name: "score", values: scores.toString("base64") }],
      }),
    });
  });
}

test("any counts survive packing to a file", async () => {
  const count = fc.oneof(fc.constant(0), fc.nat(3), fc.nat(2 ** 24));
  const tables = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 300 })).chain(([cells, genes]) => {
    const layer = fc.array(count, { minLength: cells * genes, maxLength: cells * genes });
    return fc
      .record({ spliced: layer, unspliced: layer })
      .map((values) => namedCounts(cells, genes, (name) => values[name]));
  });
  const roundTrip = fc.asyncProperty(tables, async (counts) => {
    fc.pre(sum(counts.spliced) > 0 && sum(counts.unspliced) > 0 && String(counts.spliced) !== String(counts.unspliced));
    const out = scratch("counts.velosplit");
    await pack({ counts }, { out });
    const read = await denseCounts(out);
    for (const layer of layers) assert.deepEqual([...read[layer]], counts[layer]);
  });
  await fc.assert(roundTrip, { seed: 1, numRuns: 10 });
});

test("a simulation has one checksum in memory, as .h5ad and packed, and stays marked as simulated", async () => {
  const [h5ad, packed] = [scratch("a.h5ad"), scratch("a.velosplit")];
  const simulation = { cells: 2100, genes: 270 };
  await simulate({ ...simulation, out: h5ad });
  await pack(h5ad, { out: packed });
  const expected = await inspect({ simulation });
  assert.equal(expected.simulated, true);
  expected.columns.true_fate = ["0", "1", "2"];
  assert.deepEqual([{ ...(await inspect(h5ad)), samples: [] }, await inspect(packed)], [expected, expected]);
});

test("unusable counts are refused with their cause", async () => {
  const counts = (spliced, unspliced) => ({ counts: { cells: ["a", "b"], genes: ["g"], spliced, unspliced } });
  await refused(counts([1, -2], [0, 1]), /not a count/);
  await refused(counts([1, 2], [0, 0]), /unspliced layer holds only zeros/);
  await refused(counts([1, 2], [1, 2]), /identical/);
  await refused(counts([1, 2], [1]), /needs 2 values/);
  await refused(fixture("make.py"), /No spliced and unspliced counts/);
  await refused(scratch("absent.h5ad"), /no such file/);
  await refused(scratch(), /No spliced and unspliced counts were found in the folder/);
  for (const [name, contents, message] of [
    ["a.h5ad", "", /is empty/],
    ["a.h5ad", "<!DOCTYPE html><p>Sign in", /web page/],
    ["a.xlsx", "PK", /spreadsheet/],
    ["a.rds", "X", /R file is damaged/],
    ["a.bin", "\0\x01", /no format/],
    ["spliced.csv", ",g\nc,1\n", /no unspliced counts came with it/],
  ])
    await refused(join(folderOf({ [name]: contents }), name), message);
  await refused([fixture("int64.h5ad"), fixture("lzf.h5ad")], /of the same cells/);
});

test("inputs past a limit are refused from their headers", async () => {
  const header = (size) => `%%MatrixMarket matrix coordinate integer general\n${size}\n1 1 1\n`;
  const pair = (size) => folderOf({ "spliced.mtx": header(size), "unspliced.mtx": header(size) });
  const options = { orientation: "cells-by-genes" };
  await refused(pair("30000000 10 1"), /limits are 20000000/, options);
  await refused(pair("10 600000 1"), /limits are 20000000 and 500000/, options);
  await refused(pair("10000 10000 2000000000"), /a billion entries/, options);
  const huge = (shape) => (file) => {
    for (const layer of layers) {
      const dataset = file
        .get("layers")
        .create_dataset({ name: layer, data: new Uint8Array(), shape: [0, 0], maxshape: shape, chunks: [8, 8] });
      dataset.resize(shape);
    }
  };
  await refused(await h5adOf({ cells: ["a"], genes: ["g"] }, {}, huge([1e6, 1e5])), /limit for a dense matrix/);
});

test("a simulation as .h5ad stays whole through gzip, zstd and zip", async () => {
  const path = scratch("a.h5ad");
  await simulate({ ...small.simulation, out: path });
  const bytes = readFileSync(path);
  const packed = {
    "a.h5ad.gz": gzipSync(bytes),
    "a.h5ad.zst": zstdFrame(bytes),
    "a.zip": await zipOf({ "run/a.h5ad": bytes }),
  };
  const { checksum } = await inspect(path);
  for (const name of Object.keys(packed))
    assert.equal((await inspect(join(folderOf(packed), name))).checksum, checksum);
});

test("estimated counts are rounded without bias, the same way each time, and only when that is allowed", async () => {
  const values = (layer) => range(400 * 50).map((at) => (at % 2 ? 1 + (at % 7) : layer === "spliced" ? 2.3 : 0.9));
  const input = { counts: namedCounts(400, 50, values) };
  await refused(input, /20000 values are fractions.*--round/);
  assert.equal((await inspect(input)).fractional, true);
  const [first, again] = [await denseCounts(input, { round: true }), await denseCounts(input, { round: true })];
  assert.deepEqual(first, again);
  const fractions = (layer) => first[layer].filter((_, at) => at % 2 === 0);
  assert.deepEqual([...new Set(fractions("spliced"))].sort(), [2, 3]);
  assertNear(mean(fractions("spliced")), 2.3, 0.015);
  assertNear(mean(fractions("unspliced")), 0.9, 0.01);
  assertNear(pearson(fractions("spliced"), fractions("unspliced")), 0, 0.03);
  assert.ok(first.spliced.every((value, at) => at % 2 === 0 || value === 1 + (at % 7)));
});

test("unfiltered output is cut at its knee, unless another cut is given", async () => {
  const random = generator(3);
  const barcodes = range(300_000).map(barcode);
  const isCell = (at) => at % 1000 === 7;
  const molecules = barcodes.map((_, at) =>
    isCell(at)
      ? Math.round(3000 * Math.exp(0.4 * random.normal()))
      : at % 20
        ? 0
        : 1 + Math.floor(60 * random.uniform()),
  );
  const file = (scale) => {
    const entries = molecules.flatMap((total, at) =>
      total > 0 ? [`${1 + (at % 3)} ${at + 1} ${Math.ceil(scale * total)}`] : [],
    );
    return `%%MatrixMarket matrix coordinate integer general\n3 300000 ${entries.length}\n${entries.join("\n")}\n`;
  };
  const raw = folderOf({
    "spliced.mtx": file(1),
    "unspliced.mtx": file(0.2),
    "barcodes.tsv": barcodes.join("\n"),
    "features.tsv": "a\nb\nc\n",
  });
  await using(raw, ({ annotations, reading }) => {
    assert.deepEqual(
      annotations.cells,
      barcodes.filter((_, at) => isCell(at)),
    );
    assert.deepEqual(
      [reading.barcodes, reading.samples[0].belowCut, reading.samples[0].ranks.rank.at(-1)],
      [300_000, 299_700, 15_300],
    );
  });
  assert.equal((await inspect(raw, { minCounts: 1 })).kept_cells, 15_300);
});
