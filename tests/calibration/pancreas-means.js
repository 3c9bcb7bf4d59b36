import { fittedGenes, namedCounts, using } from "../support/counts.js";
import { median } from "../support/numbers.js";
import { shared } from "../support/shared.js";

let smoothed;

/** Negative binomial counts around the smoothed pancreas, for some of its cells, each at its own depth. */
export async function countsAroundPancreas(cells, { depth, size }, random) {
  smoothed ??= using(shared("data/pancreas.h5ad"), (data) => fittedGenes(data, {}));
  const pancreas = await smoothed;
  const genes = [...pancreas.genes.values()];
  return namedCounts(cells.length, genes.length, (layer) => {
    const depths = pancreas.depth[layer];
    const scale = depth / median(depths);
    return new Float32Array(cells.length * genes.length).map((_, at) => {
      const cell = cells[Math.floor(at / genes.length)];
      return random.negativeBinomial(genes[at % genes.length][layer][cell] * depths[cell] * scale, size);
    });
  });
}

export const pancreasCells = 3696;
