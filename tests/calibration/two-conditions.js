// Two conditions made from one data set, which differ in nothing that moves. None of it shares code with the product's matching.
import { analyze } from "velosplit";
import { layers } from "../support/counts.js";
import { h5adOf } from "../support/formats.js";
import { generator } from "../support/random.js";

/**
 * A cell is treated with chance `share`, and then keeps each molecule with its layer's chance in `kept`. With `samples`,
 * a number for each condition, every sample captures each gene's two layers with its own efficiency.
 */
export function twoConditions(counts, seed, { share = () => 0.5, kept = [1, 1], samples }) {
  const { uniform, normal } = generator(seed);
  const genes = counts.genes.length;
  const treated = counts.groups.map((group) => Number(uniform() < share(group)));
  const sample = treated.map((own) => `${own}-${Math.floor(uniform() * (samples?.[own] ?? 1))}`);
  const thinned = layers.map((layer, at) => {
    const efficiency = () => (samples ? Math.min(1, 0.7 * Math.exp(0.2 * normal())) : 1);
    const ofSample = new Map([...new Set(sample)].map((name) => [name, counts.genes.map(efficiency)]));
    const values = counts[layer].map((count, place) => {
      const cell = Math.floor(place / genes);
      const chance = (treated[cell] ? kept[at] : 1) * ofSample.get(sample[cell])[place % genes];
      let left = 0;
      for (let molecule = 0; molecule < count; molecule++) left += Number(chance === 1 || uniform() < chance);
      return left;
    });
    return [layer, values];
  });
  const condition = treated.map((own) => (own ? "treated" : "control"));
  return h5adOf({ ...counts, ...Object.fromEntries(thinned) }, { cell_type: counts.groups, condition, sample });
}

export const nullDesigns = {
  "The label": {},
  "Depth: a third": { kept: [1 / 3, 1 / 3] },
  "Unspliced depth: a third": { kept: [1, 1 / 3] },
  "Cells: a quarter": { share: () => 0.2 },
  "Cells of half of the groups: a quarter": { share: (group) => (group.length % 2 ? 0.2 : 0.5) },
  "Samples: 2 and 2": { samples: [2, 2] },
  "Samples: 3 and 5, at half the depth": { samples: [3, 5], kept: [0.5, 0.5] },
};

/** Each boundary that could be compared. */
export async function comparedFlows(input, options) {
  const { findings, groups } = await analyze(input, {
    only: ["signal"],
    map: "pca",
    conditions: "condition",
    ...options,
  });
  return findings.conditions.flows
    .filter(({ difference }) => !Number.isNaN(difference))
    .map((flow) => ({
      ...flow,
      name: `${groups.names[flow.from]} → ${groups.names[flow.to]}`,
      excludesZero: flow.low * flow.high > 0,
    }));
}
