// The CMake builds of the core.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { once, root, run } from "./shell.js";
import { toolchain } from "./toolchain.js";

/**
 * @param {string} name
 * @param {Record<string, string>} settings
 */
function configure(name, settings) {
  const folder = join(root, "build", name);
  const args = Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);
  mkdirSync(join(root, "build"), { recursive: true });
  once(`${folder}.configured`, [root, ...args].join("\n"), () => {
    rmSync(folder, { recursive: true, force: true });
    run("cmake", ["-S", root, "-B", folder, "-G", "Ninja", "--log-level=WARNING", ...args], { env: toolchain().env });
  });
  return folder;
}

export function configureWasm() {
  const { prefix, emscripten, zstd } = toolchain();
  return configure("wasm", {
    CMAKE_BUILD_TYPE: "Release",
    CMAKE_TOOLCHAIN_FILE: join(emscripten, "cmake/Modules/Platform/Emscripten.cmake"),
    Eigen3_DIR: join(prefix, "share/eigen3/cmake"),
    ZSTD_SOURCE: zstd,
  });
}

export function configureNative(name = "native", moreFlags = "") {
  const { prefix } = toolchain();
  return configure(name, {
    CMAKE_CXX_COMPILER: join(prefix, "bin/clang++"),
    CMAKE_CXX_FLAGS:
      `-O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all ${moreFlags}`.trim(),
    CMAKE_PREFIX_PATH: prefix,
  });
}

/** @param {string} folder */
export function compile(folder) {
  run("cmake", ["--build", folder], { env: toolchain().env });
}

/** Compiles the core to Wasm, and leaves the types that Embind generates for it in wasm/bindings/core.ts. */
export function compileCore() {
  const folder = configureWasm();
  compile(folder);
  const generated = readFileSync(join(folder, "core.d.ts"), "utf8");
  const types = generated
    .slice(generated.indexOf("export interface ClassHandle"), generated.indexOf("export type MainModule"))
    .replace("interface EmbindModule", "export $&")
    // Users who check our declarations may target a language without it.
    .replace("[Symbol.dispose](): void;", "")
    .replaceAll("EmbindString", "string")
    // Numbers come out as typed arrays, but go in as any list.
    .replace(/(_\d+: )(Float32|Float64|Uint32)Array(?=[,)])/g, "$1ArrayLike<number>")
    .replace(/type (Stripe|Placement) = \{.*?\}/gs, (type) => type.replace(/\w+Array/g, "ArrayLike<number>"));
  writeFileSync(join(root, "wasm/bindings/core.ts"), types);
  return folder;
}
