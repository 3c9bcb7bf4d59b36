// Two truly independent halves give the coherence that a split of their sum should reproduce.
import { analyze } from "velosplit";
import { cellCosines, denseCounts, fittedGenes, layers, using } from "../support/counts.js";
import { median, range } from "../support/numbers.js";
import { generator } from "../support/random.js";
import { countsAroundPancreas, pancreasCells } from "./pancreas-means.js";

const fullDepth = 2;

function simulatedHalf({ scenario, size, depth }, seed, side) {
  return denseCounts({
    simulation: { scenario, size: size / 2, depth: (fullDepth * depth) / 2, seed, replicate: side },
  });
}

/** Every second cell. */
function pancreasHalf({ size, depth }, seed, side) {
  const cells = range(pancreasCells / 2).map((at) => 2 * at);
  return countsAroundPancreas(cells, { depth: depth / 2, size: size / 2 }, generator(2 * seed + side));
}

/** Two independent data sets of half the setting's depth, and each method's median coherence between them. */
export async function trueReplicates(setting, seed, methods) {
  const draw = setting.scenario === "pancreas" ? pancreasHalf : simulatedHalf;
  const halves = [await draw(setting, seed, 0), await draw(setting, seed, 1)];
  const fitEach = async (data) => {
    const fits = {};
    for (const method of methods) fits[method] = (await fittedGenes(data, { methods: [method] })).genes;
    return fits;
  };
  const [first, second] = await Promise.all(halves.map((counts) => using({ counts }, fitEach, { workers: 1 })));
  const found = Object.fromEntries(
    methods.map((method) => [
      method,
      { truth: median(cellCosines(first[method], second[method], halves[0].cells.length)) },
    ]),
  );
  return { halves, found };
}

/** Returns, for each method, the true median coherence and what each dispersion estimates. */
export async function trial(setting, seed, { methods, dispersions }) {
  const { halves, found } = await trueReplicates(setting, seed, methods);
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

/** The forecast from one data set, beside the coherence of two independent data sets like it. */
export async function forecastTrial({ scenario, size, depth }, seed, methods) {
  const { halves, found } = await trueReplicates({ scenario, size: 2 * size, depth: 2 * depth }, seed, methods);
  const { forecast } = (await analyze({ counts: halves[0] }, { methods, only: ["forecast"], seed, map: "pca" }))
    .findings;
  for (const [method, { fullDepthCoherence, depth: points }] of Object.entries(forecast))
    Object.assign(found[method], fullDepthCoherence, { halves: points[2].coherence.value });
  return found;
}
