import type { Groups } from "../model/groups.js";
import { boxProbabilities, type Distribution } from "./results.js";
import type { Shared } from "./step.js";

export interface GroupDepths {
  molecules: Distribution;
  unsplicedShare: Distribution;
}

/** Over all of the input's cells, whether an analysis keeps them or not. */
export function groupDepths({ core, depth }: Shared, { codes, names }: Groups): GroupDepths {
  const summarised = (values: Float32Array): Distribution => ({
    median: core.quantile(values, 0.5),
    byGroup: core.quantilesByGroup(values, codes, names.length, boxProbabilities),
  });
  const molecules = depth.spliced.map((spliced, cell) => spliced + depth.unspliced[cell]);
  return {
    molecules: summarised(molecules),
    unsplicedShare: summarised(depth.unspliced.map((unspliced, cell) => unspliced / molecules[cell])),
  };
}
