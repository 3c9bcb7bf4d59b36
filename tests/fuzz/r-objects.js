// Mutates unpacked R files. Their reader is not in the core, so libFuzzer cannot reach it.
import { readFileSync } from "node:fs";
import { fixture } from "../support/files.js";
import { generator } from "../support/random.js";
import { importSource } from "../support/source.js";

const [{ rCandidates }, { unpacked }] = await Promise.all(
  ["formats/r-counts", "compression"].map((name) => importSource(`wasm/read/${name}.ts`)),
);
const context = {
  core: { mostBarcodes: 2e7, mostGenes: 5e5, mostEntries: 1e9 },
  staging: { addLists() {} },
  options: {},
  advance() {},
};
const entryOf = (bytes) => ({
  path: "a.rds",
  depth: 0,
  size: bytes.length,
  async *pieces() {
    for (let at = 0; at < bytes.length; at += 5000) yield bytes.subarray(at, at + 5000);
  },
});
const seeds = [];
for (const name of ["seurat-3.rds", "seurat-5-split.rds", "experiment.rda"]) {
  const pieces = [];
  for await (const piece of (await unpacked(context, entryOf(readFileSync(fixture(name))))).pieces())
    pieces.push(piece);
  seeds.push(Buffer.concat(pieces));
}

/** Reads one mutant to its last count. Returns whether it was refused; any error but an InputError is thrown. */
export async function isRefused(seed) {
  const { pick, uniform } = generator(seed);
  const below = (bound) => Math.floor(bound * uniform());
  const bytes = Buffer.from(pick(seeds));
  for (let left = 1 + below(3); left > 0; left--) {
    const [at, from] = [below(bytes.length - 4), below(bytes.length - 4)];
    pick([
      () => bytes.writeUInt8(below(256), at),
      () => bytes.writeInt32BE(pick([-1, 0, 1, 2 ** 31 - 1, -(2 ** 31), 1e8, below(256), 255 + 256 * below(40)]), at),
      () => bytes.copy(bytes, at, from, from + below(200)),
    ])();
  }
  try {
    for (const { read } of await rCandidates(context, entryOf(bytes), {})) await read(context);
    return false;
  } catch (error) {
    if (error.name !== "InputError") throw new Error(`Mutant ${seed}`, { cause: error });
    return true;
  }
}
