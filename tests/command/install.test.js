import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { served } from "../support/command.js";
import { readText, scratch } from "../support/files.js";
import { assertAbove } from "../support/numbers.js";

// Under `npm test` these would point an inner npm back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(local_)?prefix$|^NODE_TEST/.test(name)),
);

function run(cwd, program, args, more = {}) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", env: { ...env, ...more } });
}

async function checkInstall(context, source, more) {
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

test("installed from a packed file, it needs no compiler, has types, and runs the example", async (context) => {
  const [folder, cache] = [scratch(), scratch()];
  run(root, "npm", ["pack", "--pack-destination", folder]);
  const project = await checkInstall(context, join(folder, readdirSync(folder)[0]), { XDG_CACHE_HOME: cache });
  assert.ok(!existsSync(join(cache, "velosplit")));

  writeFileSync(
    join(project, "use.ts"),
    `import { analyze } from "velosplit";
    const { findings } = await analyze("counts.h5ad", { seeds: 2 });
    export const median: number | undefined = findings.coherence.stochastic?.replicate.median;
    // @ts-expect-error
    await analyze("counts.h5ad", { dispersion: "other" });`,
  );
  run(project, join(root, "node_modules/.bin/tsc"), ["--strict", "--noEmit", "--module", "nodenext", "use.ts"]);
  assert.match(
    run(project, process.execPath, ["node_modules/velosplit/examples/library.js", "counts.h5ad"]),
    /gene-\d+: slope [\d.]+/,
  );
});

test("installed from a git URL, it builds itself", async (context) => {
  const repository = scratch();
  const files = run(root, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files.filter((name) => name && existsSync(join(root, name))))
    cpSync(join(root, file), join(repository, file));
  run(repository, "git", ["init", "--quiet"]);
  run(repository, "git", ["add", "."]);
  run(repository, "git", [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.org",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "--quiet",
    "-m",
    "Copy",
  ]);
  await checkInstall(context, `git+file://${repository}`);
});
