import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { condaEnvironment } from "../../scripts/toolchain.js";
import { shared } from "./shared.js";

export function peerPython() {
  return join(condaEnvironment("peer", shared("peer/environment.yml")), "bin/python");
}

/** Runs a script in the scVelo environment, and returns the JSON on its last line. */
export function python(script, ...args) {
  return pythonAt(peerPython(), script, ...args);
}

export function pythonAt(program, script, ...args) {
  const output = execFileSync(program, [script, ...args.map(String)], {
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  });
  return JSON.parse(output.trim().split("\n").at(-1));
}
