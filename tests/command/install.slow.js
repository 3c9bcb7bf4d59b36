import assert from "node:assert/strict";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { scratch } from "../support/files.js";
import { checkInstall, run } from "../support/install.js";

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
