// Licence texts, read from the packages themselves, so that they follow whatever is really bundled.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.js";
import { toolchain } from "./toolchain.js";

/**
 * @param {string} name
 * @param {string} text
 */
function notice(name, text) {
  return `${name}\n${"=".repeat(name.length)}\n\n${text.trim()}\n\n\n`;
}

/** @param {string[]} bundledFiles */
export function packageNotices(bundledFiles) {
  const names = new Set(bundledFiles.flatMap((file) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []));
  const texts = [...names].sort().map((name) => {
    const folder = join(root, "node_modules", name);
    const licences = readdirSync(folder).filter((file) => /^(licen[cs]e|copying)/i.test(file));
    const { license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    if (licences.length === 0)
      return notice(name, `By ${author}, under the ${license} licence. Its package has no licence file.`);
    return notice(name, licences.map((file) => readFileSync(join(folder, file), "utf8")).join("\n\n"));
  });
  return texts.join("");
}

export function coreNotices() {
  const { emscripten, zstd } = toolchain();
  const files = {
    Emscripten: join(emscripten, "LICENSE"),
    musl: join(emscripten, "system/lib/libc/musl/COPYRIGHT"),
    "LLVM's C++ libraries": join(emscripten, "system/lib/libcxx/LICENSE.TXT"),
    zstd: join(zstd, "../LICENSE"),
  };
  const eigen =
    "Used unmodified under the Mozilla Public License 2.0 (https://mozilla.org/MPL/2.0/).\nIts source is at https://gitlab.com/libeigen/eigen.";
  return [
    notice("Eigen", eigen),
    ...Object.entries(files).map(([name, file]) => notice(name, readFileSync(file, "utf8"))),
  ].join("");
}

/**
 * For a script that a report embeds, and that must therefore carry its notices with it.
 * @param {string} text
 */
export function asComment(text) {
  return `/*!\n${text.replaceAll("*/", "* /").replaceAll("<", "(").replaceAll(">", ")")}*/\n`;
}
