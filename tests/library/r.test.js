// Seurat and SingleCellExperiment objects. tests/fixtures/make.R writes those here.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { inspect } from "velosplit";
import { isRefused } from "../fuzz/r-objects.js";
import { refused, using } from "../support/counts.js";
import { fixture } from "../support/files.js";
import { fileOf, h5adOf, loomOf, tinyCounts } from "../support/formats.js";
import { range } from "../support/numbers.js";
import { needsShared, shared } from "../support/shared.js";

const counts = tinyCounts(range(40).map((cell) => `cell${String(cell + 1).padStart(2, "0")}-1`));
const { checksum } = await inspect(h5adOf(counts));

function assertAnnotated({ annotations: { cells, columns, embeddings } }, positions) {
  const { levels, codes } = columns.find(({ name }) => name === "cell_type");
  assert.deepEqual(
    cells,
    positions.map((cell) => counts.cells[cell]),
  );
  assert.deepEqual(
    codes.map((code) => levels[code]),
    positions.map((cell) => ["Naïve", "Beta", undefined, "Alpha"][cell % 4]),
  );
  assert.deepEqual(embeddings, [
    { name: "X_umap", coordinates: positions.flatMap((cell) => [(cell + 1) / 4, -(cell + 1)]) },
  ]);
}

for (const name of ["seurat-3.rds", "seurat-5-split.rds", "experiment.rda"]) {
  test(`${name} gives its counts, labels and map`, () =>
    using(fixture(name), async (data) => {
      assert.equal(data.input.checksum, checksum);
      assertAnnotated(data, range(40));
    }));
}

test("an object lends its cells, identities and map to a loom, and its counts are not stacked on it", async () => {
  const loom = loomOf("a.loom", counts);
  await using([loom, fixture("seurat-metadata.rds")], async (data) => {
    assertAnnotated(data, range(40).slice(4));
    assert.deepEqual(data.annotations.columns.find(({ name }) => name === "ident").levels, ["early", "late"]);
  });
  await using([fixture("seurat-3.rds"), loom], async (data) => assertAnnotated(data, range(40)));
  await refused(fixture("seurat-metadata.rds"), /no unspliced counts; its assays are "RNA".*together with looms/);
});

test("endless nesting, a vast vector and another kind of value are refused", async () => {
  const head = gunzipSync(readFileSync(fixture("seurat-5-split.rds"))).subarray(0, 23);
  const file = (numbers) =>
    fileOf("a.rds", Buffer.concat([head, Buffer.from(Int32Array.from(numbers).buffer).swap32()]));
  await refused(file(range(1e5).flatMap(() => [19, 1])), /nested|deep/);
  await refused(file([16, 2 ** 31 - 1]), /R file/);
  await refused(file([13, 1, 7]), /no Seurat.*plain value/);
});

test("a mutated object is read or refused, and never crashes the reader", async () => {
  let refusals = 0;
  for (const seed of range(400)) refusals += Number(await isRefused(seed));
  assert.ok(refusals > 100 && refusals < 400, String(refusals));
});

test("three layouts of one real object give the same counts", needsShared, async () => {
  const layouts = ["assay3", "assay5", "assay5_split"].map((name) => shared(`data/formats/rds/counts_${name}.rds`));
  const found = await Promise.all(layouts.map((path) => inspect(path)));
  for (const own of found)
    assert.deepEqual([own.spliced_total, own.unspliced_total, own.checksum], [478_518, 213_859, found[0].checksum]);
});
