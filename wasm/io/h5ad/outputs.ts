// The kinds of .h5ad that velosplit writes.

import type { Group } from "h5wasm";
import type { Results } from "../../analysis/results.js";
import type { SingleFit } from "../../analysis/single-fit.js";
import { chunks, picked, range } from "../../arrays.js";
import type { Core } from "../../core/core.js";
import { layers, type PackedCounts, perLayer, type SimulationOptions, using } from "../../core/counts.js";
import type { Selection } from "../../core/fit.js";
import { type Annotations, restricted, simulationKey } from "../annotations.js";
import { simulatedAnnotations } from "../simulated.js";
import { cellMeasures, geneColumns } from "../tables.js";
import { type SplitMark, splitKey } from "./split-mark.js";
import { H5adWriter } from "./writer.js";

/** The fitted genes only, under scVelo's names, with any results as columns. The file must have started as blank.h5. */
export async function writeFit(
  file: Group,
  annotations: Annotations,
  fit: SingleFit,
  results?: Results,
): Promise<void> {
  const { preprocessed, slopes, map, field, latentTime, options } = fit;
  const { intrinsic, extrinsic } = fit.training.cells;
  const writer = new H5adWriter(file, restricted(annotations, fit.cells, preprocessed.genes));
  const [x, spliced, unspliced, ms, mu, velocity] = ["X", ...layers, "Ms", "Mu", "velocity"].map((name) =>
    writer.denseLayer(name),
  );
  let time: ReturnType<H5adWriter["denseLayer"]> | undefined;
  for await (const block of fit.blocks()) {
    x(block.logged);
    spliced(block.normalised.spliced);
    unspliced(block.normalised.unspliced);
    ms(block.moments.spliced);
    mu(block.moments.unspliced);
    velocity(block.velocity);
    if (!block.time) continue;
    time ??= writer.denseLayer("fit_t");
    time(block.time);
  }
  const velocityGenes = Uint8Array.from(preprocessed.genes, (gene) => Number(field.genes.includes(gene)));
  const prefixed = (columns: Record<string, ArrayLike<number>>, at: ArrayLike<number>) =>
    Object.fromEntries(
      Object.entries(columns).map(([name, values]) => [`velosplit_${name.replaceAll("/", "_")}`, picked(values, at)]),
    );
  const { group: _, excess_group: __, ...ofGenes } = results ? geneColumns(results) : { group: 0, excess_group: 0 };
  writer.var(
    {
      ...prefixed(ofGenes, preprocessed.genes),
      velocity_gamma: slopes.gamma,
      velocity_r2: slopes.r2,
      ...slopes.parameters,
    },
    velocityGenes,
  );
  const { depth } = preprocessed;
  writer.obs({
    ...prefixed(results ? cellMeasures(results, results.findings) : {}, range(fit.cells.length)),
    initial_size_spliced: depth.spliced,
    initial_size_unspliced: depth.unspliced,
    local_coherence: field.localCoherence,
    ...(latentTime && { latent_time: latentTime }),
    ...(intrinsic && { intrinsic_variance: intrinsic }),
    ...(extrinsic && { extrinsic_variance: extrinsic }),
  });

  const basis = map.name.replace(/^X_/, "");
  writer.embeddings({
    X_pca: preprocessed.scores.coordinates,
    ...(basis !== "pca" && { [`X_${basis}`]: map.coordinates }),
    [`velocity_${basis}`]: field.arrows.coordinates,
  });
  writer.graph("distances", preprocessed.neighbours);
  writer.graph("connectivities", fit.connectivities);
  writer.uns({
    neighbors: {
      connectivities_key: "connectivities",
      distances_key: "distances",
      params: {
        n_neighbors: options.neighbours,
        n_pcs: preprocessed.scores.dimensions,
        method: "umap",
        metric: "euclidean",
      },
    },
    velocity_params: { mode: options.methods[0] === "steady-state" ? "deterministic" : options.methods[0] },
    velosplit: { version: VELOSPLIT_VERSION, options: JSON.stringify(options) },
  });
}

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
    const { spliced, unspliced } = core.selectedCounts(counts, selection, block);
    x(spliced);
    byLayer.spliced(spliced);
    byLayer.unspliced(unspliced);
  }
  writer.obs({});
  writer.var({});
  writer.embeddings({});
  writer.uns({ [splitKey]: JSON.stringify(mark) });
}
