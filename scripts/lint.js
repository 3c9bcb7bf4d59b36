// Formatters and linters on all code, and the type checker on the source. With --write, formats in place.
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { compileCore, configureNative, configureWasm } from "./compile.js";
import { fail, root, run } from "./shell.js";
import { installPackages, toolchain } from "./toolchain.js";

installPackages();
const { env, emscripten } = toolchain();
const write = process.argv.includes("--write");
const npmProgram = (/** @type {string} */ name) => join(root, "node_modules/.bin", name);
const cppFiles = ["src", "wasm/bindings", "tests/core", "tests/fuzz", "tests/bench"].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.[ch]pp$/.test(file))
    .map((file) => join(folder, file)),
);

/** A folder of src/ includes only from the rows above its own. Biome holds wasm/ and web/ to the like. */
const coreLayers = [
  ..."base stats counts reading simulate network preprocess split velocity".split(" "),
  "coherence forecast intervals pseudotime direction",
  "likelihood selection fates",
  "tasks",
].map((row) => row.split(" "));

function checkIncludes() {
  const layerOf = (/** @type {string} */ folder) => coreLayers.findIndex((row) => row.includes(folder));
  for (const file of cppFiles.filter((path) => path.startsWith("src/"))) {
    const own = file.split("/")[1];
    for (const [, folder] of readFileSync(join(root, file), "utf8").matchAll(/#include "(\w+)\//g))
      if (folder !== own && layerOf(folder) >= layerOf(own)) fail(`${file} may not include from ${folder}/.`);
  }
}

/**
 * Most of clang-tidy's time goes on the standard headers, so a folder is checked as one file. By this name, its
 * analyser knows to follow the included sources.
 * @param {string} unit
 * @param {string[]} sources
 */
function unified(unit, sources) {
  const path = join(root, "build/unified", unit, "UnifiedSource.cpp");
  mkdirSync(dirname(path), { recursive: true });
  const lines = sources.map((source) => `#include "${join(root, source)}"  // NOLINT(bugprone-suspicious-include)\n`);
  writeFileSync(path, lines.join(""));
  return path;
}

async function clangTidy() {
  const forCore = ["-p", configureNative("lint")];
  // clang-tidy does not go through em++, so it has to be told what em++ would add.
  const sysroot = join(emscripten, "cache/sysroot");
  const wasmFlags = [
    "--target=wasm32-unknown-emscripten",
    `--sysroot=${sysroot}`,
    `-isystem${sysroot}/include/compat`,
    "-Wno-unused-command-line-argument",
  ];
  const forBindings = ["-p", configureWasm(), ...wasmFlags.map((flag) => `--extra-arg=${flag}`)];
  const sources = cppFiles.filter((file) => file.endsWith(".cpp"));
  // Each fuzzer is a program of its own.
  const unitOf = (/** @type {string} */ file) => (file.startsWith("tests/fuzz") ? file : dirname(file));
  const queue = [...new Set(sources.map(unitOf))];
  let clean = true;
  const work = async () => {
    for (let unit = queue.pop(); unit; unit = queue.pop()) {
      const file = unified(
        unit,
        sources.filter((source) => unitOf(source) === unit),
      );
      const args = ["--quiet", ...(/^(wasm|tests.bench)/.test(unit) ? forBindings : forCore), file];
      await promisify(execFile)("clang-tidy", args, { cwd: root, env }).catch((error) => {
        console.error(error.stdout || error.message);
        clean = false;
      });
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (!clean) fail("clang-tidy found faults.");
}

run("clang-format", [...(write ? ["-i"] : ["--dry-run", "--Werror"]), ...cppFiles], { env });
run("ruff", ["format", ...(write ? [] : ["--check"])], { env });
run("ruff", ["check"], { env });
run(npmProgram("biome"), ["check", "--error-on-warnings", ...(write ? ["--write"] : [])]);
if (!write) {
  checkIncludes();
  compileCore();
  for (const project of [".", "wasm", "web"]) run(npmProgram("tsc"), ["-p", project]);
  await clangTidy();
}
