// The two halves of one split, fitted apart and compared.
import { joined, joinedFields } from "../model/arrays.js";
import { blocksByTask, traits } from "../model/method-traits.js";
import type { Dispersion, Method } from "../model/options.js";
import type { ComparedHalves, Core, Cosines, Velocities } from "../runtime/core.js";
import type { Ticks } from "../runtime/progress.js";
import { cachedFit, type Fitting, fitOf, keepsAllGenes, modelOf } from "./fit.js";
import { type Run, splitOf } from "./run.js";
import { prepared, type SplitPlan, selectionOf, splitFor } from "./samples.js";
import { priority, step } from "./step.js";
import { joinedVelocities } from "./velocities.js";

const sides = ["first", "second"] as const;

export interface SeedResult extends Cosines {
  /** Those that both halves use. */
  genes: Uint32Array;
  agreement: Float32Array;
  either: number;
  /** Kept for the first seed only, whose fields are drawn. */
  velocities: Velocities[];
}

/** With any cell, and with a cell of the same group. */
export function nullPairings(core: Core, group: Uint32Array, seed: number, replicate: number): Uint32Array[] {
  const strata = [new Uint32Array(group.length), group];
  return strata.map((stratum, number) => core.shuffledPairing(stratum, seed, replicate, number));
}

interface Halving extends Fitting {
  split: SplitPlan;
  group: Uint32Array;
}

export function halvingOf(run: Run, name: Method, replicate: number, dispersion: Dispersion): Halving {
  const split = splitOf(run, replicate, dispersion);
  return { sample: run.whole, model: modelOf(run, name), split, group: run.cells.group };
}

export const comparedHalves = step(
  async (work, { sample, model, split, group }: Halving, { order, ticks }): Promise<SeedResult> => {
    const { core } = work;
    const isDrawn = split.replicate === 0;
    const samples = await Promise.all(
      [0, 1].map((side) => prepared(work, { ...sample, half: { split, side } }, order)),
    );
    const pairings = nullPairings(core, group, split.seed, split.replicate);
    const byBlocks = async (): Promise<ComparedHalves[]> => {
      const [selection, sized] = await Promise.all([selectionOf(work, sample), splitFor(work, split)]);
      const halves = samples.map(({ preprocessed }) => preprocessed);
      const chosenByEither = Uint32Array.from(new Set([...halves[0].genes, ...halves[1].genes])).sort();
      let drawn: Uint32Array = isDrawn ? chosenByEither : new Uint32Array();
      if (isDrawn && !keepsAllGenes(work, model)) drawn = (await cachedFit(work, { sample, model })).velocities.genes;
      const tasks = blocksByTask(chosenByEither, group.length, model.name).map((blocks) =>
        work.task(order, "compareHalves", selection, sized, halves, blocks, model, pairings, drawn),
      );
      return ticks?.all(tasks) ?? Promise.all(tasks);
    };
    const byTraining = async (): Promise<ComparedHalves[]> => {
      const fits = await Promise.all(samples.map((half) => fitOf(work, half, model, { order, ticks, among: 2 })));
      const [first, second] = fits.map(({ velocities }) => velocities);
      return [{ sums: core.cosineSums(first, second, group.length, pairings), first: [first], second: [second] }];
    };
    const compared = await (traits[model.name].trained ? byTraining() : byBlocks());
    const blocks = compared.map(({ sums }) => sums);
    const genes = blocks.map((block) => block.genes);
    return {
      ...core.cosines(blocks, pairings),
      ...joinedFields(blocks, ["agreement"]),
      genes: joined(Uint32Array, genes),
      either: blocks.reduce((sum, { either }) => sum + either, 0),
      velocities: (isDrawn ? sides : []).map((side) => joinedVelocities(compared.flatMap((task) => task[side]))),
    };
  },
);

export function oneSeed(
  run: Run,
  name: Method,
  replicate: number,
  dispersion = run.options.dispersion,
  ticks?: Ticks,
): Promise<SeedResult> {
  // Earlier seeds go first, so that figures fill in one seed at a time.
  const order =
    priority.coherence + replicate / run.options.seeds / 2 + (dispersion === run.options.dispersion ? 0 : 0.5);
  return comparedHalves(run, halvingOf(run, name, replicate, dispersion), { order, ticks });
}
