// The .h5ad files that hold raw counts.

import type { Group } from "h5wasm";
import { type Annotations, simulationKey } from "../model/annotations.js";
import { chunks } from "../model/arrays.js";
import { layers, perLayer } from "../model/layers.js";
import type { SimulationOptions } from "../model/simulation-options.js";
import { type SplitMark, splitKey } from "../model/split-mark.js";
import { simulatedAnnotations } from "../read/simulated.js";
import { type Core, type PackedCounts, type Selection, using } from "../runtime/core.js";
import { H5adWriter } from "./h5ad.js";

export function writeSimulation(file: Group, core: Core, options: SimulationOptions): void {
  using(new core.Simulation(options), (simulation) => {
    const writer = new H5adWriter(file, simulatedAnnotations(core, simulation, options));
    const x = writer.sparseLayer("X");
    const counts = perLayer((layer) => writer.sparseLayer(layer));
    const velocity = writer.denseLayer("true_velocity");
    for (let first = 0; first < options.genes; first += core.blockGenes) {
      const end = Math.min(options.genes, first + core.blockGenes);
      const block = perLayer((layer) => simulation.counts(layer, first, end));
      x(block.spliced);
      for (const layer of layers) counts[layer](block[layer]);
      velocity(simulation.velocity(first, end));
    }
    const { time, fate, depth } = simulation.cells();
    writer.obs({ true_time: time, true_fate: Int32Array.from(fate), true_depth: depth });
    writer.var({ true_gamma: simulation.slopes(), true_dynamic: Int32Array.from(simulation.dynamic()) });
    writer.uns({ [simulationKey]: { ...options } });
  });
}

/** Raw counts, with the spliced ones as X too. `genes` are positions in `counts`, and `annotations` are already cut to them. */
export function writeCounts(
  file: Group,
  core: Core,
  counts: PackedCounts,
  selection: Selection,
  genes: Uint32Array,
  annotations: Annotations,
  mark: SplitMark,
): void {
  const writer = new H5adWriter(file, annotations);
  const [x, byLayer] = [writer.sparseLayer("X"), perLayer((layer) => writer.sparseLayer(layer))];
  for (const block of chunks(genes, 8 * core.blockGenes)) {
    const { spliced, unspliced } = counts.selectedCounts(selection, block);
    x(spliced);
    byLayer.spliced(spliced);
    byLayer.unspliced(unspliced);
  }
  writer.obs({});
  writer.var({});
  writer.embeddings({});
  writer.uns({ [splitKey]: JSON.stringify(mark) });
}
