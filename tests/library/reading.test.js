import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { InputError, inspect, pack, simulate } from "velosplit";
import { denseCounts, layers, namedCounts, small, using } from "../support/counts.js";
import { fixture, scratch } from "../support/files.js";
import { sum } from "../support/numbers.js";
import { needsShared, shared } from "../support/shared.js";

const refused = (input, message) =>
  assert.rejects(
    inspect(input),
    (error) => error instanceof InputError && assert.match(error.message, message) === undefined,
  );

for (const name of ["int64.h5ad", "big-endian.h5ad", "shuffled-capitals.h5ad", "version-1.velosplit"]) {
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
        { name: "G1/S", levels: ["1", "3"], codes: [0, -1, 1, 1] },
      ],
      embeddings: ["X_tsne", "spatial"].map((embedding) => ({
        name: embedding,
        coordinates: [0, 1, 2, 3, 4, 5, 6, 7],
      })),
      simulated: false,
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
  assert.deepEqual([await inspect(h5ad), await inspect(packed)], [expected, expected]);
});

test("a file cut anywhere is refused as truncated", async () => {
  const [h5ad, packed] = [scratch("a.h5ad"), scratch("a.velosplit")];
  await simulate({ ...small.simulation, out: h5ad });
  await pack(h5ad, { out: packed });
  for (const bytes of [readFileSync(h5ad), readFileSync(packed)]) {
    for (const length of [20, 1000, bytes.length >> 1, bytes.length - 1]) {
      const cut = scratch("cut");
      writeFileSync(cut, bytes.subarray(0, length));
      await refused(cut, /truncated/);
    }
  }
});

test("damage inside a compressed chunk is an error, not other numbers", async () => {
  const path = scratch("a.h5ad");
  await simulate({ ...small.simulation, out: path });
  const { checksum } = await inspect(path);
  const bytes = readFileSync(path);
  let refusals = 0;
  for (let eighth = 1; eighth < 8; eighth++) {
    const at = Math.floor((eighth * bytes.length) / 8);
    writeFileSync(path, Buffer.from(bytes).fill(0x55, at, at + 64));
    const found = await inspect(path).catch((error) => {
      assert.ok(error instanceof InputError, error);
      refusals++;
    });
    assert.equal(found?.checksum ?? checksum, checksum);
  }
  assert.ok(refusals > 0);
});

test("unusable counts are refused with their cause", async () => {
  const counts = (spliced, unspliced) => ({ counts: { cells: ["a", "b"], genes: ["g"], spliced, unspliced } });
  await refused(counts([1, 2], [0.5, 1]), /unspliced layer holds 0.5.*normalised/);
  await refused(counts([1, -2], [0, 1]), /not a count/);
  await refused(counts([1, 2], [0, 0]), /unspliced layer holds only zeros/);
  await refused(counts([1, 2], [1, 2]), /identical/);
  await refused(counts([1, 2], [1]), /needs 2 values/);
  await refused(fixture("lzf.h5ad"), /compressed with LZF/);
  await refused(fixture("make.py"), /neither .h5ad nor .velosplit/);
  await refused(scratch("absent.h5ad"), /no such file/);
  await refused(scratch(), /not a file/);
});

test("every generation and storage of one sample gives the same counts and groups", needsShared, async () => {
  const names = readdirSync(shared("data/formats/h5ad")).filter(
    (name) => name.startsWith("sub300") && !name.includes("lzf"),
  );
  assert.equal(names.length, 7);
  const [first, ...others] = await Promise.all(names.map((name) => denseCounts(shared(`data/formats/h5ad/${name}`))));
  assert.equal(sum(first.spliced), 217_074);
  for (const other of others) assert.deepEqual(other, first);
});

test("real files that cannot be analysed are refused with their cause", needsShared, async () => {
  const file = (name) => shared(`data/formats/${name}`);
  await refused(file("refuse/no_unspliced_anndata_v0.11.4.h5ad"), /no unspliced layer/);
  await refused(file("refuse/no_unspliced_anndata_v0.7.8.h5ad"), /no unspliced layer/);
  await refused(file("refuse/normalised_scvelo_pancreas_100obs.h5ad"), /normalised/);
  await refused(file("refuse/10x_v3_filtered_feature_bc_matrix.h5"), /HDF5 but not .h5ad/);
  await refused(file("h5ad/sub300_anndata0.13_csr_lzf.h5ad"), /LZF/);
  await refused(file("h5ad/sub300_anndata0.13_dense_lzf.h5ad"), /LZF/);
});
