import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";

export const builtCommand = join(root, "dist/node/cli.js");

export function attempt(...args) {
  return spawnSync(process.execPath, [builtCommand, ...args.map(String)], { encoding: "utf8" });
}

/** Returns stdout. */
export function velosplit(...args) {
  const { status, stdout, stderr } = attempt(...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Starts the page's server on a free port, and stops it when the test ends. */
export async function served(context, command = builtCommand) {
  const server = spawn(command, ["--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => server.kill());
  const [line] = await once(server.stdout, "data", { signal: AbortSignal.timeout(60_000) });
  return /http:\S+/.exec(line)[0];
}
