// Ordinary ways of storing that are easily taken for damage, and small files that claim to be vast.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32, deflateRawSync, gzipSync } from "node:zlib";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import h5wasm from "h5wasm/node";
import { inspect } from "velosplit";
import { refused, using } from "../support/counts.js";
import { scratch } from "../support/files.js";
import { barcode, fileOf, folderOf, h5adOf, starsoloFiles, tinyCounts } from "../support/formats.js";
import { range } from "../support/numbers.js";

const counts = tinyCounts(range(40).map(barcode));
const h5ad = h5adOf(counts);
const { checksum } = await inspect(h5ad);

test("bgzip's many members and empty last one", async () => {
  const members = (text) => Buffer.concat([...text.match(/.{1,100}/gs), ""].map((part) => gzipSync(part)));
  const files = Object.entries(starsoloFiles(counts)).map(([name, text]) => [`${name}.gz`, members(text)]);
  assert.equal((await inspect(folderOf(Object.fromEntries(files)))).checksum, checksum);
});

test("a zip in Deflate64", async () => {
  const bytes = readFileSync(h5ad);
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  // Without matches, a Deflate stream is a Deflate64 stream too.
  const packed = Uint8Array.from(deflateRawSync(bytes, { strategy: 2 }));
  const stored = { passThrough: true, compressionMethod: 9, uncompressedSize: bytes.length, signature: crc32(bytes) };
  await zip.add("a.h5ad", new Uint8ArrayReader(packed), stored);
  assert.equal((await inspect(fileOf("a.zip", await zip.close()))).checksum, checksum);
});

test("Zarr with its all-zero chunks left out, and a map of half floats", async () => {
  const group = (path) => ({ [`${path}.zgroup`]: '{"zarr_format": 2}' });
  const array = (path, dtype, shape, bytes) => ({
    [`${path}/.zarray`]: JSON.stringify({
      zarr_format: 2,
      shape,
      chunks: shape,
      dtype,
      order: "C",
      fill_value: 0,
      compressor: null,
      filters: null,
    }),
    ...(bytes && { [`${path}/${shape.map(() => 0).join(".")}`]: Buffer.from(bytes.buffer) }),
  });
  const names = (path, texts) =>
    array(
      `${path}/_index`,
      "<U16",
      [texts.length],
      Uint32Array.from(texts.map((text) => text.padEnd(16, "\0")).join(""), (letter) => letter.charCodeAt(0)),
    );
  const [one, two] = [0x3c00, 0x4000];
  const store = folderOf(
    Object.assign(
      {},
      ...["", "layers/", "obs/", "var/", "obsm/"].map(group),
      ...["spliced", "unspliced", "ambiguous"].map((layer) =>
        array(`layers/${layer}`, "<f4", [40, 3], counts[layer] && Float32Array.from(counts[layer])),
      ),
      names("obs", counts.cells),
      names("var", counts.genes),
      array(
        "obsm/X_umap",
        "<f2",
        [40, 2],
        Uint16Array.from(range(80), (at) => (at % 3 ? one : two)),
      ),
    ),
  );
  await using(store, async ({ input, annotations }) => {
    assert.equal(input.checksum, checksum);
    assert.deepEqual(
      annotations.embeddings[0].coordinates,
      range(80).map((at) => (at % 3 ? 1 : 2)),
    );
  });
});

test("an endless line, and a loom of unwritten values, are refused", async () => {
  const endless = fileOf("a.csv.gz", Buffer.concat(new Array(2000).fill(gzipSync("a,".repeat(2 ** 20)))));
  await refused(h5ad, /line/i, { metadata: endless });
  await refused(
    [fileOf("spliced.csv.gz", readFileSync(endless)), fileOf("unspliced.csv.gz", readFileSync(endless))],
    /line/i,
  );

  const path = scratch("vast.loom");
  const file = new h5wasm.File(path, "w");
  for (const name of ["col_attrs", "row_attrs", "layers"]) file.create_group(name);
  for (const name of ["spliced", "unspliced"])
    file
      .get("layers")
      .create_dataset({ name, data: new Float32Array(1), shape: [1, 1], maxshape: [null, null], chunks: [64, 64] })
      .resize([1e5, 1e5]);
  file.close();
  await refused(path, /declares|never written|unwritten/);
});
