// Coherence over all seeds.
import { range } from "../../model/arrays.js";
import type { Contender } from "../../pipeline/contenders.js";
import type { SeedResult } from "../../pipeline/halves.js";
import type { Distribution, Findings } from "../../pipeline/results.js";
import type { Run } from "../../pipeline/run.js";
import type { SeedPair } from "../../runtime/core.js";
import { Ticks } from "../../runtime/progress.js";
import type { Advance } from "../analysis.js";
import type { Coherence, SeedAgreement, SeededMeasure } from "./results.js";

function overSeeds(run: Run, cellsBySeed: Float32Array[]): SeededMeasure {
  const { core } = run;
  const seeds = cellsBySeed.map((cell) => run.measure(cell));
  return {
    seeds,
    cell: core.meanByPosition(cellsBySeed),
    median: core.mean(seeds.map(({ median }) => median)),
    byGroup: run.groups.names.map((_, group) => core.meanByPosition(seeds.map(({ byGroup }) => byGroup[group]))),
  };
}

function agreementAmong(run: Run, pairs: SeedPair[]): SeedAgreement {
  const summary = (kind: "pearson" | "uncentred"): SeedAgreement["pearson"] => ({
    mean: run.core.mean(pairs.map((pair) => pair[kind].value)),
    significant: pairs.filter((pair) => pair[kind].significant).length,
  });
  return { pairs, pearson: summary("pearson"), uncentred: summary("uncentred") };
}

export function combined(run: Run, seeds: SeedResult[]): Coherence {
  const cellsBySeed = seeds.map(({ cell }) => cell);
  return {
    replicate: overSeeds(run, cellsBySeed),
    shuffled: overSeeds(
      run,
      seeds.map(({ paired }) => paired[0]),
    ),
    shuffledWithinGroups: overSeeds(
      run,
      seeds.map(({ paired }) => paired[1]),
    ),
    geneCounts: seeds.map(({ genes, either }) => ({ both: genes.length, either })),
    genes: run.core.geneShares(seeds),
    seedAgreement: agreementAmong(run, run.core.seedAgreement(cellsBySeed)),
  };
}

/** Reports as each seed finishes. `into` says where among the findings the result goes. */
export async function coherenceStage(
  run: Run,
  method: Pick<Contender, "name" | "seed">,
  into: (findings: Findings) => Findings["coherence"],
  advance: Advance,
): Promise<void> {
  const seeds: SeedResult[] = [];
  const share = 1 / run.options.seeds;
  await Promise.all(
    range(run.options.seeds).map(async (replicate) => {
      const ticks = new Ticks(advance, 0.99 * share);
      seeds[replicate] = await method.seed(run, replicate, ticks);
      advance(share - ticks.reported, (findings) => {
        into(findings)[method.name] = combined(run, seeds.filter(Boolean));
      });
    }),
  );
}

/** The coherence of the first twin, averaged over its splits as the data's coherence is. */
export async function restingCoherence(run: Run, contender: Contender): Promise<Distribution | undefined> {
  const splits = Math.min(contender.twinSplits, run.options.seeds);
  if (splits === 0) return undefined;
  const twin = run.onTwin(0);
  const seeds = await Promise.all(range(splits).map((replicate) => contender.seed(twin, replicate)));
  const { median, byGroup } = overSeeds(
    run,
    seeds.map(({ cell }) => cell),
  );
  return { median, byGroup };
}
