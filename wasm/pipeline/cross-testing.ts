// Tests of genes in one half of the counts, against something that was found in the other.
import { range } from "../model/arrays.js";
import type { Association, Counted, Prepared } from "../runtime/core.js";
import { asFailure } from "./contenders.js";
import { halfOf, type Run, wholeSample } from "./run.js";
import { prepared, preprocessedWith, type Sample } from "./samples.js";
import { priority } from "./step.js";

/** Halves are numbered split after split. Any other dispersion, or a reduction of all counts, would tie the two together. */
export function independentHalf(run: Run, half: number): Sample {
  const reduction = { dimensions: 0, coordinates: new Float32Array() };
  return preprocessedWith(halfOf(run, half >> 1, half & 1, "cell-aware"), { reduction });
}

export function countedIn({ selection, preprocessed: { depth } }: Prepared): Counted {
  return { selection, depth };
}

interface Covariates {
  ofHalf(half: number): Promise<Float32Array[]>;
  ofWhole: Float32Array[];
  jointly: boolean;
}

const nothing: Association = { z: [], correlation: [], molecules: new Float32Array() };

/** The tests of every half, and the usual one on all counts. A half that gives no covariates finds nothing. */
export async function crossTested(
  run: Run,
  { ofHalf, ofWhole, jointly }: Covariates,
  advance: (share: number) => void,
): Promise<[Association[], Association]> {
  const count = 2 * run.options.seeds;
  const test = (sample: Prepared, values: Float32Array[]) =>
    run.cachedTask(priority.checks, "association", countedIn(sample), values, jointly);
  const across = async (half: number): Promise<Association> => {
    const other = prepared(run, independentHalf(run, half ^ 1), priority.coherence);
    const [sample, values] = await Promise.all([other, ofHalf(half)]);
    return values.length > 0 ? test(sample, values) : nothing;
  };
  const halves = range(count).map((half) =>
    across(half)
      .catch((error) => asFailure(error) && nothing)
      .finally(() => advance(1 / count)),
  );
  return Promise.all([Promise.all(halves), wholeSample(run).then((whole) => test(whole, ofWhole))]);
}
