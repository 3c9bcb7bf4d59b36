// Everything in scripts/ runs before any package is installed, so it is plain JavaScript with JSDoc types.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`velosplit: ${message}`);
  process.exit(1);
}

/**
 * Runs a program from the project's root and stops if it fails. Its output goes to stderr unless told otherwise,
 * because `npm pack` prints its own answer on stdout.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const { status, error, stdout } = spawnSync(program, args, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (error) fail(`could not start ${program}: ${error.message}`);
  if (status !== 0) fail(`${program} ${args[0] ?? ""} failed.`);
  return String(stdout);
}

/** @param {string[]} programs */
export function firstInstalled(programs) {
  return programs.find((program) => spawnSync(program, ["--version"], { stdio: "ignore" }).status === 0);
}

/** @param {string} file */
export function fingerprint(file) {
  return createHash("sha256").update(readFileSync(file)).digest("hex").slice(0, 12);
}

/**
 * Does a step unless its stamp says that it finished with this key. An interrupted step leaves no stamp.
 * @param {string} stamp
 * @param {string} key
 * @param {() => void} step
 */
export function once(stamp, key, step) {
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === key) return;
  step();
  writeFileSync(stamp, key);
}
