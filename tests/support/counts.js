import assert from "node:assert/strict";
import { InputError, open } from "velosplit";
import { range } from "./numbers.js";

export const layers = ["spliced", "unspliced"];

export async function using(input, use, options) {
  const data = await open(input, options);
  try {
    return await use(data);
  } finally {
    data.close();
  }
}

export function refused(input, message, options) {
  return assert.rejects(
    using(input, () => {}, options),
    (error) => error instanceof InputError && assert.match(error.message, message) === undefined,
  );
}

export function namedCounts(cells, genes, layer) {
  const names = (prefix, count) => range(count).map((at) => `${prefix}-${at + 1}`);
  return {
    cells: names("cell", cells),
    genes: names("gene", genes),
    spliced: layer("spliced"),
    unspliced: layer("unspliced"),
  };
}

/** Any input as dense counts, which can be changed and opened again. */
export function denseCounts(input, options) {
  return using(
    input,
    async (data) => {
      const { cells, genes, columns } = data.annotations;
      const counts = { cells, genes, groups: columns[0]?.codes.map((code) => columns[0].levels[code]) };
      for (const layer of layers) {
        const { start, index, value } = await data.counts(layer);
        counts[layer] = new Float32Array(cells.length * genes.length);
        for (const gene of genes.keys()) {
          for (let at = start[gene]; at < start[gene + 1]; at++)
            counts[layer][index[at] * genes.length + gene] = value[at];
        }
      }
      return counts;
    },
    { ...options, workers: 1 },
  );
}

/** Each fitted gene's values in every cell, by name. */
export async function fittedGenes(data, options) {
  const fit = await data.fit({ ...options, map: "pca" });
  const cells = fit.cells.length;
  const genes = new Map();
  for await (const { velocity, moments } of fit.blocks()) {
    for (const row of range(velocity.length / cells)) {
      const of = (values) => values.subarray(row * cells, (row + 1) * cells);
      const at = genes.size;
      const [used, gamma] = [fit.slopes.used[at], fit.slopes.gamma[at]];
      genes.set(data.annotations.genes[fit.preprocessed.genes[at]], {
        used,
        gamma,
        velocity: of(velocity),
        spliced: of(moments.spliced),
        unspliced: of(moments.unspliced),
      });
    }
  }
  return { genes, depth: fit.preprocessed.depth };
}

/** Each cell's cosine between two fits, with a gene that one does not use as zero there. */
export function cellCosines(first, second, cells) {
  const used = (fit) => [...fit].filter(([, gene]) => gene.used);
  const [a, b] = [used(first), used(second)];
  return range(cells).map((cell) => {
    const length = (genes) => Math.sqrt(genes.reduce((total, [, { velocity }]) => total + velocity[cell] ** 2, 0));
    const dot = a.reduce(
      (total, [name, { velocity }]) =>
        total + (second.get(name)?.used ? velocity[cell] * second.get(name).velocity[cell] : 0),
      0,
    );
    return dot / (length(a) * length(b)) || 0;
  });
}

/** Small enough for a whole analysis to take a second or two. */
export const small = { simulation: { cells: 400, genes: 150, depth: 4 } };
export const quick = { seeds: 2, resamples: 10, refits: 3 };
