import { type Annotations, codedColumn } from "../model/annotations.js";
import { range } from "../model/arrays.js";
import { layers } from "../model/layers.js";
import type { SimulationOptions } from "../model/simulation-options.js";
import { type Core, type Simulation, using } from "../runtime/core.js";

/** Names the cells and genes, and groups the cells by their true stage and fate. */
export function simulatedAnnotations(core: Core, simulation: Simulation, options: SimulationOptions): Annotations {
  const { time, fate, donor, batch, condition } = simulation.cells();
  const fates = options.scenario === "branching" ? [" A", " B", " C"] : [""];
  const levels =
    options.scenario === "resting-types"
      ? range(8).map((at) => `Type ${at + 1}`)
      : ["Progenitor", "Transition", ...fates.flatMap((name) => [`Young${name}`, `Mature${name}`])];
  const codes = Array.from(time, (now, cell) => {
    if (now < core.branchTime) return now < core.branchTime / 2 ? 0 : 1;
    return 2 + 2 * fate[cell] + (now < (1 + core.branchTime) / 2 ? 0 : 1);
  });
  const columns = [
    options.scenario === "no-dynamics" ? undefined : codedColumn("cell_type", levels, codes),
    batch.length > 0 ? codedColumn("sample", ["Batch 1", "Batch 2", "Batch 3"], batch) : undefined,
    condition.length > 0 ? codedColumn("condition", ["Control", "Knockout"], condition) : undefined,
    options.donors === 1
      ? undefined
      : codedColumn(
          "donor",
          range(options.donors).map((at) => `Donor ${at + 1}`),
          donor,
        ),
  ];
  return {
    cells: range(options.cells).map((cell) => `cell-${cell + 1}`),
    genes: range(options.genes).map((gene) => `gene-${gene + 1}`),
    columns: columns.filter((column) => column !== undefined),
    embeddings: [],
    simulated: true,
  };
}

export function packSimulation(core: Core, options: SimulationOptions, advance: (share: number) => void): Uint8Array {
  const { cells, genes } = options;
  return using(new core.Simulation(options), (simulation) =>
    using(new core.Packer(cells, genes), (packer) => {
      for (let first = 0; first < genes; first += core.blockGenes) {
        const end = Math.min(genes, first + core.blockGenes);
        for (const layer of layers) packer.addGenes(layer, first, simulation.counts(layer, first, end));
        advance(end / genes);
      }
      return packer.finish(JSON.stringify(simulatedAnnotations(core, simulation, options)));
    }),
  );
}
