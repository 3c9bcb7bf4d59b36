import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { served } from "./command.js";
import { readText, scratch } from "./files.js";
import { assertAbove } from "./numbers.js";

// Under `npm test` these would point an inner npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(local_)?prefix$|^NODE_TEST/.test(name)),
);

export function run(cwd, program, args, more = {}) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", env: { ...env, ...more } });
}

export async function checkInstall(context, source, more) {
  const project = scratch();
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run(project, "npm", ["install", "--no-audit", "--no-fund", source], more);
  const command = join(project, "node_modules/.bin/velosplit");
  run(project, command, ["simulate", "--cells", "300", "--genes", "100", "--out", "counts.h5ad"]);
  run(project, command, ["analyze", "counts.h5ad", "--out", "results", "--resamples", "10", "--refits", "3"]);
  assertAbove(JSON.parse(readText(project, "results/summary.json")).coherence.stochastic.median, 0.3);
  const url = await served(context, command);
  for (const name of ["", "app.js", "app.css", "engine.js", "core.wasm", "hdf5.js", "notices.txt"])
    assert.equal((await fetch(url + name)).status, 200, name);
  return project;
}
