// Two truly independent halves give the coherence that a split of their sum should reproduce.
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

/** Returns, for each method, the true median coherence and what each dispersion estimates. */
export async function trial(setting, seed, { methods, dispersions }) {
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
