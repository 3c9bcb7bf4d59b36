import { picked, positionsIn } from "../model/arrays.js";
import { unkeptGenes, wholeFit } from "../pipeline/fit.js";
import type { Findings, Without } from "../pipeline/results.js";
import type { Run } from "../pipeline/run.js";
import { withGenes } from "../pipeline/velocities.js";

/** Compares the fit without some groups to the full one, on the cells that remain. */
export async function compareWithFull(
  full: Run,
  reduced: Run,
  fullFindings: Findings,
  without: Without,
): Promise<void> {
  const { core, cells } = reduced;
  const count = cells.index.length;
  const inFull = positionsIn(full.cells.index, cells.index);
  for (const method of reduced.options.methods) {
    const unkept = await Promise.all([full, reduced].map((run) => unkeptGenes(run, method)));
    const [before, after] = await Promise.all(
      [full, reduced].map(async (run) =>
        withGenes((await wholeFit(run, method)).velocities, (gene) => !unkept.some((genes) => genes.has(gene))),
      ),
    );
    const values = new Float32Array(before.genes.length * count).map(
      (_, at) => before.values[Math.floor(at / count) * full.cells.index.length + inFull[at % count]],
    );
    const sums = core.cosineSums({ ...before, values }, after, count, []);
    without.velocityCosine[method] = reduced.measure(core.cosines([sums], []).cell);
  }
  if (fullFindings.pseudotime && without.findings.pseudotime) {
    const before = picked(fullFindings.pseudotime.time, inFull);
    without.pseudotimeSpearman = core.compareOrderings(before, without.findings.pseudotime.time).spearman;
  }
}
