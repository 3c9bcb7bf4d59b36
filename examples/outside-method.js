// A method of your own, scored beside a built-in one: node examples/outside-method.js counts.h5ad work-folder
import { join } from "node:path";
import * as hdf5 from "h5wasm/node";
import { analyze, split } from "velosplit";

/** A toy: each gene's unspliced counts, less what its overall ratio predicts, with no smoothing. */
function addVelocity(file) {
  const [cells, genes] = Array.from(file.get("layers/spliced").attrs.shape.value, Number);
  const [spliced, unspliced] = ["spliced", "unspliced"].map((layer) => {
    const [start, cell, count] = ["indptr", "indices", "data"].map((part) => file.get(`layers/${layer}/${part}`).value);
    const [dense, totals] = [new Float32Array(cells * genes), new Float32Array(genes)];
    for (let gene = 0; gene < genes; gene++) {
      for (let at = start[gene]; at < start[gene + 1]; at++) {
        dense[cell[at] * genes + gene] = count[at];
        totals[gene] += count[at];
      }
    }
    return { dense, totals };
  });
  const slopes = unspliced.totals.map((total, gene) => total / (spliced.totals[gene] || 1));
  const data = unspliced.dense.map((count, at) => count - slopes[at % genes] * spliced.dense[at]);
  file.get("layers").create_dataset({ name: "velocity", data, shape: [cells, genes] });
}

const [counts, folder] = process.argv.slice(2);
const { files } = await split(counts, { out: folder, seeds: 2 });
await hdf5.ready;
for (const path of files) {
  const file = new hdf5.File(join(folder, path), "a");
  addVelocity(file);
  file.close();
}

const { findings } = await analyze(counts, { only: ["coherence"], seeds: 2, external: { unsmoothed: folder } });
for (const [method, { replicate, shuffled }] of Object.entries(findings.coherence))
  console.log(`${method}: coherence ${replicate.median.toFixed(2)}, shuffled ${shuffled.median.toFixed(2)}`);
