import { positionsIn } from "../model/arrays.js";
import type { Method } from "../model/options.js";
import { unkeptGenes, wholeFit } from "./fit.js";
import type { Measure } from "./results.js";
import type { Run } from "./run.js";
import { cellCosines, withGenes } from "./velocities.js";

/** Each cell's cosine between a fit and one with fewer cells or genes. */
export async function velocityCosine(full: Run, reduced: Run, method: Method): Promise<Measure> {
  const { core, cells } = reduced;
  const count = cells.index.length;
  const inFull = positionsIn(full.cells.index, cells.index);
  const unkept = await Promise.all([full, reduced].map((run) => unkeptGenes(run, method)));
  const [before, after] = await Promise.all(
    [full, reduced].map(async (run) =>
      withGenes((await wholeFit(run, method)).velocities, (gene) => !unkept.some((genes) => genes.has(gene))),
    ),
  );
  const values = new Float32Array(before.genes.length * count).map(
    (_, at) => before.values[Math.floor(at / count) * full.cells.index.length + inFull[at % count]],
  );
  return reduced.measure(cellCosines(core, { ...before, values }, after, count));
}
