import { joined, joinedFields, range } from "../arrays.js";
import { type PerLayer, perLayer } from "../core/counts.js";
import type { Split } from "../core/fit.js";
import { prepare, type Sample, wholeSample } from "./fit.js";
import { geneBlocks } from "./method-traits.js";
import type { Dispersion } from "./options.js";
import type { SplitCheck } from "./results.js";
import { priority, type Run } from "./run.js";

/** Every gene of the file, for tasks that are each sent the graph. For many cells, that costs as much as 256 genes do. */
export function allGeneBlocks(run: Run): Uint32Array[] {
  const genes = Uint32Array.from(run.engine.annotations.genes.keys());
  const size = run.core.blockGenes * (run.isLarge ? 8 : 1);
  return range(Math.ceil(genes.length / size)).map((at) => genes.slice(at * size, (at + 1) * size));
}

export function sizesOf(run: Run, dispersion: Dispersion): Promise<PerLayer<Float32Array>> {
  return run.cached(["sizes", dispersion], async () => {
    const { genes } = run.engine.input;
    if (dispersion === "poisson") return perLayer(() => new Float32Array(genes).fill(Number.POSITIVE_INFINITY));
    const blocks = await Promise.all(
      allGeneBlocks(run).map(async (block) => {
        if (dispersion === "paper") return run.task(priority.fit, "paperSizes", run.selection, block);
        return run.task(priority.fit, "cellAwareSizes", run.selection, (await wholeSample(run)).preprocessed, block);
      }),
    );
    return perLayer((layer) =>
      joined(
        Float32Array,
        blocks.map((block) => block[layer]),
      ),
    );
  });
}

export async function splitOf(run: Run, dispersion: Dispersion, replicate: number): Promise<Split> {
  return { seed: run.options.seed, replicate, size: await sizesOf(run.cut?.uncut ?? run, dispersion) };
}

/** Both halves of one seed, each preprocessed from nothing but its own counts. */
export async function halvesOf(run: Run, dispersion: Dispersion, replicate: number, order: number): Promise<Sample[]> {
  const split = await splitOf(run, dispersion, replicate);
  return Promise.all(
    [0, 1].map((side) =>
      prepare(run, {
        key: [dispersion, split.seed, replicate, side],
        order,
        selection: { ...run.selection, half: { split, side } },
      }),
    ),
  );
}

export function checkSplit(run: Run): Promise<PerLayer<SplitCheck>> {
  const { dispersion, seed } = run.options;
  return run.cached(["split check", dispersion, seed], async () => {
    const { preprocessed } = await wholeSample(run);
    const split = await splitOf(run, dispersion, 0);
    const blocks = await Promise.all(
      geneBlocks(preprocessed.genes, run.cells.index.length).map((genes) =>
        run.task(priority.checks, "diagnoseSplit", run.selection, preprocessed, genes, split),
      ),
    );
    return perLayer((layer) => {
      const found = joinedFields(
        blocks.map((block) => block[layer]),
        ["mean", "zeroShare", "rawCorrelation", "residualCorrelation"],
      );
      // The paper's size claims halves that are uncorrelated outright; the others, only given the cell's own mean.
      const correlation = dispersion === "paper" ? found.rawCorrelation : found.residualCorrelation;
      return { ...found, correlation, medianCorrelation: run.core.quantile(correlation, 0.5) };
    });
  });
}
