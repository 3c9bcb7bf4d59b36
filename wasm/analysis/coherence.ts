import { joined, range } from "../arrays.js";
import type { Compared, Cosines, SeedPair } from "../core/coherence.js";
import type { Velocities } from "../core/fit.js";
import { fewestVelocityGenes, fieldOf, keepsAllGenes, trainedFit, wholeFit } from "./fit.js";
import { umapOf } from "./map.js";
import { geneBlocks, traits } from "./method-traits.js";
import type { Dispersion, Method } from "./options.js";
import type {
  CellMap,
  Coherence,
  CoherenceGenes,
  Findings,
  HalfField,
  SeedAgreement,
  SeededMeasure,
} from "./results.js";
import { priority, type Report, type Run, Ticks } from "./run.js";
import type { Contender } from "./selection/contenders.js";
import { halvesOf, splitOf } from "./split.js";
import { joinedVelocities } from "./velocities.js";

export interface SeedResult extends Cosines {
  /** Those that both halves use. */
  genes: Uint32Array;
  agreement: Float32Array;
  either: number;
  /** Kept for the first seed only, whose fields are drawn. */
  velocities: Velocities[];
}

function seedOrder({ options }: Run, dispersion: Dispersion, replicate: number): number {
  // Earlier seeds go first, so that figures fill in one seed at a time.
  return priority.coherence + replicate / options.seeds / 2 + (dispersion === options.dispersion ? 0 : 0.5);
}

/** With any cell, and with a cell of the same group. */
export function nullPairings({ core, cells, options }: Run, replicate: number): Uint32Array[] {
  const strata = [new Uint32Array(cells.group.length), cells.group];
  return strata.map((stratum, number) => core.shuffledPairing(stratum, options.seed, replicate, number));
}

export function seedKey(run: Run, dispersion: Dispersion, name: Method, replicate: number): unknown[] {
  return ["coherence", dispersion, run.method(name), run.options.seed, replicate, run.groups.column];
}

export function oneSeed(
  run: Run,
  dispersion: Dispersion,
  name: Method,
  replicate: number,
  ticks?: Ticks,
): Promise<SeedResult> {
  const { core } = run;
  const order = seedOrder(run, dispersion, replicate);
  const isDrawn = replicate === 0;
  return run.cached(seedKey(run, dispersion, name, replicate), async () => {
    const samples = await halvesOf(run, dispersion, replicate, order);
    const pairings = nullPairings(run, replicate);
    const byBlocks = async (): Promise<Compared[]> => {
      const split = await splitOf(run, dispersion, replicate);
      const halves = samples.map(({ preprocessed }) => preprocessed);
      const chosenByEither = Uint32Array.from(new Set([...halves[0].genes, ...halves[1].genes])).sort();
      let drawn: Uint32Array = isDrawn ? chosenByEither : new Uint32Array();
      if (isDrawn && !keepsAllGenes(run, name)) drawn = (await wholeFit(run, name)).velocities.genes;
      const tasks = geneBlocks(chosenByEither, run.cells.index.length, name).map((genes) =>
        run.task(order, "compareHalves", run.selection, split, halves, genes, run.method(name), pairings, drawn),
      );
      return ticks?.all(tasks) ?? Promise.all(tasks);
    };
    const byTraining = async (): Promise<Compared[]> => {
      const fits = await Promise.all(samples.map((half) => trainedFit(run, half, name, ticks?.training(2))));
      const [first, second] = fits.map(({ velocities }) => velocities);
      const sums = core.cosineSums(first, second, run.cells.index.length, pairings);
      return [{ sums, halves: isDrawn ? [first, second] : [] }];
    };
    const compared = await (traits[name].trained ? byTraining() : byBlocks());
    const blocks = compared.map(({ sums }) => sums);
    return {
      ...core.cosines(blocks, pairings),
      genes: joined(
        Uint32Array,
        blocks.map(({ genes }) => genes),
      ),
      agreement: joined(
        Float32Array,
        blocks.map(({ agreement }) => agreement),
      ),
      either: blocks.reduce((sum, { either }) => sum + either, 0),
      velocities: compared[0].halves.map((_, side) => joinedVelocities(compared.map((block) => block.halves[side]))),
    };
  });
}

export function overSeeds(run: Run, cellsBySeed: Float32Array[]): SeededMeasure {
  const { core } = run;
  const seeds = cellsBySeed.map((cell) => run.measure(cell));
  return {
    seeds,
    cell: core.meanByPosition(cellsBySeed),
    median: core.mean(seeds.map(({ median }) => median)),
    byGroup: run.groups.names.map((_, group) => core.meanByPosition(seeds.map(({ byGroup }) => byGroup[group]))),
  };
}

function genesBehind(run: Run, seeds: SeedResult[]): CoherenceGenes {
  const found = new Map<number, { gene: number; contribution: number; agreements: number[] }>();
  for (const { genes, contribution, agreement } of seeds) {
    genes.forEach((gene, at) => {
      const entry = found.get(gene) ?? { gene, contribution: 0, agreements: [] };
      entry.contribution += contribution[at];
      entry.agreements.push(agreement[at]);
      found.set(gene, entry);
    });
  }
  const ranked = [...found.values()].sort((a, b) => b.contribution - a.contribution);
  const total = ranked.reduce((sum, { contribution }) => sum + contribution, 0);
  let carryingHalf = 0;
  for (let carried = 0; carried < total / 2; carryingHalf++) carried += ranked[carryingHalf].contribution;
  return {
    gene: Uint32Array.from(ranked, ({ gene }) => gene),
    agreement: Float32Array.from(ranked, ({ agreements }) => run.core.mean(agreements)),
    share: Float32Array.from(ranked, ({ contribution }) => (total > 0 ? contribution / total : Number.NaN)),
    carryingHalf,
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
    genes: genesBehind(run, seeds),
    seedAgreement: agreementAmong(run, run.core.seedAgreement(cellsBySeed)),
  };
}

/** Reports as each seed finishes. `into` says where among the findings the result goes. */
export async function coherenceStage(
  run: Run,
  method: Pick<Contender, "name" | "seed">,
  into: (findings: Findings) => Findings["coherence"],
  report: Report,
): Promise<void> {
  const seeds: SeedResult[] = [];
  const share = 1 / run.options.seeds;
  await Promise.all(
    range(run.options.seeds).map(async (replicate) => {
      const ticks = new Ticks(report, 0.99 * share);
      seeds[replicate] = await method.seed(run, replicate, ticks);
      report(share - ticks.reported, (findings) => {
        into(findings)[method.name] = combined(run, seeds.filter(Boolean));
      });
    }),
  );
}

export async function halfFields(run: Run, sharedMap: Promise<CellMap>): Promise<HalfField[]> {
  const { dispersion, halfMaps, methods } = run.options;
  const { velocities } = await oneSeed(run, dispersion, methods[0], 0);
  const halves = await halvesOf(run, dispersion, 0, seedOrder(run, dispersion, 0));
  return Promise.all(
    halves.map(async (prepared, side) => {
      const half = { ...prepared, order: priority.checks };
      const map = await (halfMaps === "own" ? umapOf(run, half) : sharedMap);
      if (velocities[side].genes.length < fewestVelocityGenes) return { map };
      return { map, grid: (await fieldOf(run, half, velocities[side], methods[0], map)).grid };
    }),
  );
}
