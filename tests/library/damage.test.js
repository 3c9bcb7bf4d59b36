// Every format, cut and corrupted: a clear error or the right counts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { InputError, inspect, pack, simulate } from "velosplit";
import { denseCounts, layers } from "../support/counts.js";
import { fixture, scratch } from "../support/files.js";
import {
  alevinFiles,
  folderOf,
  lines,
  loomOf,
  starsoloFiles,
  tableRows,
  zipOf,
  zstdFrame,
} from "../support/formats.js";

const numRuns = Number(process.env.VELOSPLIT_DAMAGE_RUNS ?? 8);
const simulation = { cells: 150, genes: 60 };
const { groups: _, ...counts } = await denseCounts({ simulation });
const [h5ad, packed] = [scratch("a.h5ad"), scratch("a.velosplit")];
await simulate({ ...simulation, out: h5ad });
await pack(h5ad, { out: packed });
const tables = Object.fromEntries(layers.map((layer) => [`${layer}.csv`, lines(tableRows(counts, layer))]));
const starsolo = starsoloFiles(counts);
const withFirst = (files, suffix, change) => {
  const [[name, contents], ...rest] = Object.entries(files);
  return Object.fromEntries([[name + suffix, change(contents)], ...rest]);
};

const rFiles = ["seurat-3.rds", "seurat-5-split.rds", "experiment.rda"];

/** The first file of each is damaged. Nothing can tell one digit from another, so plain text gets other bytes. */
const formats = {
  h5ad: { files: { "a.h5ad": readFileSync(h5ad) } },
  loom: { files: { "a.loom": readFileSync(loomOf("a.loom", counts)) } },
  "zipped Zarr 2": { files: { "a.zarr.zip": readFileSync(fixture("version-2.zarr.zip")) } },
  "zipped, sharded Zarr 3": { files: { "a.zarr.zip": readFileSync(fixture("sharded.zarr.zip")) } },
  ...Object.fromEntries(rFiles.map((name) => [name, { files: { [name]: readFileSync(fixture(name)) } }])),
  zip: { files: { "a.zip": await zipOf(starsolo) } },
  "stored zip": { files: { "a.zip": await zipOf(tables, 0) } },
  "gzipped MatrixMarket": { files: withFirst(starsolo, ".gz", gzipSync) },
  "gzipped table": { files: withFirst(tables, ".gz", gzipSync) },
  zstd: { files: withFirst(starsolo, ".zst", zstdFrame), isText: true },
  MatrixMarket: { files: starsolo, isText: true },
  "alevin-fry": { files: alevinFiles(counts), isText: true },
  table: { files: tables, isText: true },
  velosplit: { files: { "a.velosplit": readFileSync(packed) }, alwaysCaught: true },
};

for (const [format, { files, isText, alwaysCaught }] of Object.entries(formats)) {
  test(`${format}, cut or corrupted`, async () => {
    const read = (changed) => {
      const folder = folderOf(changed);
      return inspect(Object.keys(changed).map((name) => join(folder, name)));
    };
    const { checksum } = await read(files);
    const whole = Buffer.from(Object.values(files)[0]);
    const damage = fc.record({
      isCut: fc.boolean(),
      at: fc.noBias(fc.nat(whole.length - 4)),
      bytes: fc.array(isText ? fc.constantFrom(0, 1, 0x3f, 0x78, 0xff) : fc.noBias(fc.nat(255)), {
        minLength: 1,
        maxLength: 3,
      }),
    });
    let refusals = 0;
    const holds = fc.asyncProperty(damage, async ({ isCut, at, bytes }) => {
      const damaged = isCut
        ? whole.subarray(0, at)
        : Buffer.from(whole).fill(Buffer.from(bytes), at, at + bytes.length);
      fc.pre(!damaged.equals(whole));
      const found = await read(withFirst(files, "", () => damaged)).catch((error) => {
        assert.ok(error instanceof InputError, error);
        refusals++;
      });
      assert.equal(found?.checksum, found && !alwaysCaught ? checksum : undefined);
    });
    await fc.assert(holds, { seed: 6, numRuns, endOnFailure: true });
    assert.ok(refusals > 0);
  });
}
