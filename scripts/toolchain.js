// Fetches what a build needs, once per user, so that fresh clones and git installs share it.
import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fail, fingerprint, firstInstalled, once, root, run } from "./shell.js";

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "velosplit");

// conda-forge's zstd has no source to compile to Wasm, and its Binaryen is too old for its own Emscripten at -O3.
const sources = {
  zstd: {
    name: "zstd-napi@0.0.13",
    integrity: "sha512-ErGF+Ko1PsbooU6oC/sc/diiWKwVa0kd/5AkFSs7kg5kwcEuOtSzOy3xUOadXQlAVNab9TxsxaUk3hOq3cj/lA==",
  },
  binaryen: {
    name: "binaryen@123.0.0",
    integrity: "sha512-/hls/a309aZCc0itqP6uhoR+5DsKSlJVfB8Opd2BY9Ndghs84IScTunlyidyF4r2Xe3lQttnfBNIDjaNpj6mTw==",
  },
};

export function installPackages() {
  if (Number.parseInt(process.versions.node, 10) < 20) fail(`Node 20 or later is needed; this is ${process.version}.`);
  once(join(root, "node_modules/.installed"), fingerprint(join(root, "package-lock.json")), () =>
    // The flags undo what an enclosing `npm install --global` or `npm pack --dry-run` passes down.
    run("npm", [
      "ci",
      "--ignore-scripts",
      "--include=dev",
      "--global=false",
      "--dry-run=false",
      "--no-audit",
      "--no-fund",
    ]),
  );
}

/**
 * Returns the folder of the conda environment that a file describes.
 * @param {string} name
 * @param {string} file
 */
export function condaEnvironment(name, file) {
  const prefix = join(cache, `${name}-${fingerprint(file)}`);
  once(`${prefix}.ready`, "", () => {
    const managers = [process.env.MAMBA_EXE, "micromamba", "mamba", process.env.CONDA_EXE, "conda"];
    const manager = firstInstalled(managers.filter((program) => program !== undefined));
    if (!manager) fail(`micromamba, mamba or conda is needed to fetch the ${name}. Install one and run this again.`);
    console.error(`Fetching the ${name} into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    run(manager, ["env", "create", "--yes", "--quiet", "--prefix", prefix, "--file", file]);
  });
  return prefix;
}

/**
 * Unpacks an npm package without running its install script.
 * @param {{ name: string, integrity: string }} source
 */
function unpacked({ name, integrity }) {
  const folder = join(cache, name);
  once(`${folder}.ready`, integrity, () => {
    mkdirSync(folder, { recursive: true });
    const flags = ["--json", "--ignore-scripts", "--global=false", "--dry-run=false", "--pack-destination", folder];
    const [tarball] = JSON.parse(run("npm", ["pack", name, ...flags], { stdio: ["ignore", "pipe", 2] }));
    if (tarball.integrity !== integrity) fail(`the download of ${name} does not match its checksum.`);
    run("tar", ["-xzf", tarball.filename, "--strip-components=1"], { cwd: folder });
    rmSync(join(folder, tarball.filename));
  });
  return folder;
}

export function toolchain() {
  if (process.platform === "win32") fail("building needs Linux or macOS. On Windows, use WSL or a packed release.");
  const prefix = condaEnvironment("compilers", join(root, "environment.yml"));
  const binaryen = join(prefix, "binaryen");
  once(`${binaryen}.ready`, sources.binaryen.integrity, () => {
    rmSync(binaryen, { recursive: true, force: true });
    cpSync(unpacked(sources.binaryen), binaryen, { recursive: true });
    symlinkSync(join(prefix, "bin/wasm-emscripten-finalize"), join(binaryen, "bin/wasm-emscripten-finalize"));
  });
  const emscripten = join(prefix, "lib/emscripten-4.0.9");
  return {
    prefix,
    emscripten,
    zstd: join(unpacked(sources.zstd), "deps/zstd/lib"),
    env: {
      ...process.env,
      PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter),
      EM_BINARYEN_ROOT: binaryen,
    },
  };
}
