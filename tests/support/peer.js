import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { condaEnvironment } from "../../scripts/toolchain.js";
import { shared } from "./shared.js";

/** Runs a script in the scVelo environment, and returns the JSON on its last line. */
export function python(script, ...args) {
  const prefix = condaEnvironment("peer", shared("peer/environment.yml"));
  const output = execFileSync(join(prefix, "bin/python"), [script, ...args.map(String)], {
    encoding: "utf8",
    stdio: "pipe",
  });
  return JSON.parse(output.trim().split("\n").at(-1));
}
