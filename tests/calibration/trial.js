// Two truly independent halves give the coherence that a split of their sum should reproduce.
import { cellCosines, denseCounts, fittedGenes, layers, namedCounts, using } from "../support/counts.js";
import { median } from "../support/numbers.js";
import { generator } from "../support/random.js";
import { shared } from "../support/shared.js";

const fullDepth = 2;

function simulatedHalf({ scenario, size, depth }, seed, side) {
  return denseCounts({
    simulation: { scenario, size: size / 2, depth: (fullDepth * depth) / 2, seed, replicate: side },
  });
}

let smoothedPancreas;

/** Every second cell, with its own depth and the means that smoothing gives. */
async function pancreasHalf({ size, depth }, seed, side) {
  smoothedPancreas ??= await using(shared("data/pancreas.h5ad"), (data) => fittedGenes(data, {}));
  const genes = [...smoothedPancreas.genes.values()];
  const cells = smoothedPancreas.depth.spliced.length / 2;
  const random = generator(2 * seed + side);
  return namedCounts(cells, genes.length, (layer) => {
    const depths = smoothedPancreas.depth[layer];
    const scale = depth / 2 / median(depths);
    return new Float32Array(cells * genes.length).map((_, at) => {
      const cell = 2 * Math.floor(at / genes.length);
      return random.negativeBinomial(genes[at % genes.length][layer][cell] * depths[cell] * scale, size / 2);
    });
  });
}

/** Returns, for each method, the true median coherence and what each dispersion estimates. */
export async function trial(setting, seed, { methods, dispersions }) {
  const draw = setting.scenario === "pancreas" ? pancreasHalf : simulatedHalf;
  const halves = [await draw(setting, seed, 0), await draw(setting, seed, 1)];
  const fitEach = async (data) => {
    const fits = {};
    for (const method of methods) fits[method] = (await fittedGenes(data, { methods: [method] })).genes;
    return fits;
  };
  const [first, second] = await Promise.all(halves.map((counts) => using({ counts }, fitEach, 1)));
  const found = Object.fromEntries(
    methods.map((method) => [
      method,
      { truth: median(cellCosines(first[method], second[method], halves[0].cells.length)) },
    ]),
  );

  const counts = { ...halves[0] };
  for (const layer of layers) counts[layer] = halves[0][layer].map((count, at) => count + halves[1][layer][at]);
  await using({ counts }, async (data) => {
    for (const dispersion of dispersions) {
      const { coherence } = (
        await data.analyze({ methods, dispersion, only: ["coherence"], seeds: 1, seed, map: "pca" })
      ).findings;
      for (const method of methods) found[method][dispersion] = coherence[method].replicate.median;
    }
  });
  return found;
}
