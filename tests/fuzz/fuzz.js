// Fuzzes each parser, those in the core with libFuzzer under ASan and UBSan: `npm run fuzz -- [SECONDS] [PARSER...]`.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { configureNative } from "../../scripts/compile.js";
import { root, run } from "../../scripts/shell.js";
import { toolchain } from "../../scripts/toolchain.js";
import { isRefused } from "./r-objects.js";

const banner = "%%MatrixMarket matrix coordinate real general\n%\n";
const seeds = {
  matrix_market: [
    `${banner}3 6 3\n1 1 2\n3 4 .5\n2 6 1e2\n`,
    `${banner}2 2 1\r\n1 1 5 2 3\r\n`,
    "%%MatrixMarket matrix array integer general\n2 1\n3\n0\n",
  ],
  packed_counts: [
    readFileSync(join(root, "tests/fixtures/version-1.velosplit")),
    Buffer.from([1, 1, 1, 1, 0, 2, 0, 4, 0, 0]),
  ],
  zstd_stream: [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0x19, 0, 0, 97, 98, 99])],
};

const [seconds = 600, ...chosen] = process.argv.slice(2);

async function fuzzR() {
  let [mutants, slowest] = [0, 0];
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; mutants++) {
    const started = performance.now();
    await isRefused(mutants);
    slowest = Math.max(slowest, performance.now() - started);
  }
  console.log(`r_objects: ${mutants} mutants, of which the slowest took ${Math.round(slowest)} ms`);
}

function fuzzCore(parser) {
  const folder = configureNative("fuzz", "-fsanitize=fuzzer-no-link");
  const { env } = toolchain();
  run("cmake", ["--build", folder, "--target", parser], { env });
  const corpus = join(folder, `${parser}-corpus`);
  mkdirSync(corpus, { recursive: true });
  for (const [at, seed] of seeds[parser].entries()) writeFileSync(join(corpus, `seed-${at}`), seed);
  run(join(folder, "tests/fuzz", parser), [corpus, `-max_total_time=${seconds}`, "-timeout=10"], {
    cwd: folder,
    stdio: "inherit",
  });
}

for (const parser of chosen.length > 0 ? chosen : [...Object.keys(seeds), "r_objects"])
  await (parser in seeds ? fuzzCore(parser) : fuzzR());
