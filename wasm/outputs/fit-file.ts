import type { Group } from "h5wasm";
import { type Annotations, restricted } from "../model/annotations.js";
import { picked } from "../model/arrays.js";
import { layers } from "../model/layers.js";
import type { Results } from "../pipeline/results.js";
import type { SingleFit } from "../pipeline/single-fit.js";
import type { Columns } from "../write/csv.js";
import { H5adWriter } from "../write/h5ad.js";
import { cellTable, geneTable } from "./tables.js";

/** The fitted genes only, under scVelo's names, with any results as columns. The file must have started as blank.h5. */
export async function writeFit(
  file: Group,
  annotations: Annotations,
  fit: SingleFit,
  results?: Results,
  onProgress?: (fraction: number) => void,
): Promise<void> {
  const { preprocessed, slopes, map, field, latentTime, options } = fit;
  const { intrinsic, extrinsic } = fit.training.cells;
  const writer = new H5adWriter(file, restricted(annotations, fit.cells, preprocessed.genes));
  const [x, spliced, unspliced, ms, mu, velocity] = ["X", ...layers, "Ms", "Mu", "velocity"].map((name) =>
    writer.denseLayer(name),
  );
  let time: ReturnType<H5adWriter["denseLayer"]> | undefined;
  let written = 0;
  for await (const block of fit.blocks()) {
    onProgress?.(written / fit.cells.length / preprocessed.genes.length);
    written += block.velocity.length;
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
  const isDynamical = options.methods[0] === "dynamical";
  const velocityGenes = Uint8Array.from(preprocessed.genes, (gene) => Number(field.genes.includes(gene)));
  const prefixed = (columns: Columns, rows: Uint32Array) =>
    Object.fromEntries(
      Object.entries(columns)
        .slice(1)
        .map(([name, values]) => [
          `velosplit_${name}`,
          ArrayBuffer.isView(values)
            ? picked(values as Float32Array, rows)
            : Array.from(rows, (row) => String(values[row] ?? "")),
        ]),
    );
  writer.var(
    {
      ...prefixed(results ? geneTable(results) : {}, preprocessed.genes),
      velocity_gamma: slopes.gamma,
      velocity_r2: slopes.r2,
      ...slopes.parameters,
      // The model has no basal transcription.
      ...(isDynamical && { fit_u0: slopes.r2.map(() => 0), fit_s0: slopes.r2.map(() => 0) }),
    },
    velocityGenes,
  );
  const { depth } = preprocessed;
  writer.obs({
    ...prefixed(results ? cellTable(results, annotations) : {}, fit.cells),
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
    ...(isDynamical && { recover_dynamics: { fit_connected_states: 1, use_raw: 0 } }),
    velosplit: { version: VELOSPLIT_VERSION, options: JSON.stringify(options) },
  });
}
