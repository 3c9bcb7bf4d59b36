import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Papa from "papaparse";
import { root } from "../../scripts/shell.js";
import { condaEnvironment } from "../../scripts/toolchain.js";
import { using } from "../support/counts.js";
import { scratch } from "../support/files.js";
import { assertAbove, assertNear } from "../support/numbers.js";
import { python } from "../support/peer.js";
import { needsShared, shared } from "../support/shared.js";

const settings = { minSharedCounts: 20, topGenes: 2000, components: 30, neighbours: 30, minR2: 0.01 };
const here = (name) => join(root, "tests/oracle", name);

async function pseudotimeOf(data, options) {
  return (await data.analyze({ only: ["pseudotime"], root: "Ductal", refits: 3, ...options })).findings.pseudotime;
}

for (const file of ["pancreas.h5ad", "pancreas-739.h5ad"]) {
  const counts = shared(`data/${file}`);

  for (const method of ["steady-state", "stochastic"]) {
    test(
      `${file}, ${method}: velocity pseudotime is scVelo's, and the measures SciPy's`,
      needsShared,
      async (context) => {
        const ours = await using(counts, async (data) => {
          const { time, root, end } = await pseudotimeOf(data, { trajectory: "velocity", methods: [method] });
          // Cells that project onto a node of the tree tie.
          const tree = await pseudotimeOf(data, { trajectory: "tree" });
          return { settings: { ...settings, method }, time, root: root.cell, end, tree };
        });
        const path = scratch("ours.json");
        writeFileSync(
          path,
          JSON.stringify(ours, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)),
        );
        const found = python(here("compare_pseudotime.py"), counts, path);
        context.diagnostic(JSON.stringify(found));
        assertAbove(found.velocity_spearman, 0.95, "velocity pseudotime");
        assertAbove(found.tied_cells, 1, "ties");
        assertNear(found.measure_error, 0, 1e-6, "rank measures");
      },
    );
  }

  test(`${file}: each principal curve is princurve's`, needsShared, async (context) => {
    const rows = await using(counts, async (data) => {
      const { tree } = await pseudotimeOf(data, { trajectory: "curves" });
      const { dimensions, coordinates } = (await data.fit()).preprocessed.scores;
      const scores = (cell) => [...coordinates.subarray(cell * dimensions, (cell + 1) * dimensions)];
      return tree.lineages.flatMap(({ nodes, time }, lineage) =>
        [...time.keys()]
          .filter((cell) => !Number.isNaN(time[cell]))
          .map((cell) => ({
            lineage,
            stop: nodes.indexOf(tree.group[cell]),
            time: time[cell],
            ...Object.fromEntries(scores(cell).map((score, axis) => [`pc${axis}`, score])),
          })),
      );
    });
    const path = scratch("lineages.csv");
    writeFileSync(path, Papa.unparse(rows));
    const rscript = join(condaEnvironment("princurve", here("princurve.yml")), "bin/Rscript");
    const found = JSON.parse(execFileSync(rscript, [here("princurve.R"), path], { encoding: "utf8" }));
    context.diagnostic(JSON.stringify(found));
    assertAbove(Math.min(...found.ours), 0.98, "principal curve");
  });
}
