import { picked, positionsIn } from "../model/arrays.js";
import { velocityCosine } from "../pipeline/changed-fit.js";
import type { Findings, Without } from "../pipeline/results.js";
import type { Run } from "../pipeline/run.js";

/** Compares the fit without some groups to the full one, on the cells that remain. */
export async function compareWithFull(
  full: Run,
  reduced: Run,
  fullFindings: Findings,
  without: Without,
): Promise<void> {
  const { core, cells } = reduced;
  const inFull = positionsIn(full.cells.index, cells.index);
  for (const method of reduced.options.methods)
    without.velocityCosine[method] = await velocityCosine(full, reduced, method);
  if (fullFindings.pseudotime && without.findings.pseudotime) {
    const before = picked(fullFindings.pseudotime.time, inFull);
    without.pseudotimeSpearman = core.compareOrderings(before, without.findings.pseudotime.time).spearman;
  }
}
