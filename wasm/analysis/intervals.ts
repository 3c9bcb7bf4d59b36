import { chunks, picked, positionsWhere } from "../arrays.js";
import { InputError, listed } from "../errors.js";
import { bootstrap, designOf } from "./bootstrap.js";
import { wholeFit, wholeSample } from "./fit.js";
import { groupNamed } from "./groups.js";
import { geneMethod, traits } from "./method-traits.js";
import { type Intervals, intervalFields } from "./results.js";
import { priority, type Report, type Run, Ticks } from "./run.js";

const genesPerBootstrap = 48;
/** A smaller group's mean is too noisy to stand for a gene. */
const fewestCellsToStandFor = 20;

export function requireReportedGroup(run: Run): void {
  const { at } = run.options;
  if (at !== undefined && run.cells.perGroup[groupNamed(run.groups, at)] === 0)
    throw new InputError(`No cell of ${listed([at])} has enough molecules to be analysed.`);
}

export function largeEnough(perGroup: number[]): Uint32Array {
  const enough = Math.min(fewestCellsToStandFor, Math.max(...perGroup));
  return positionsWhere(perGroup, (cells) => cells >= enough);
}

/** The group that the user named, else all that are large enough to stand for a gene. */
export function reportableGroups({ options: { at }, groups, cells }: Run): Uint32Array {
  return at === undefined ? largeEnough(cells.perGroup) : Uint32Array.of(groupNamed(groups, at));
}

/** Of those, the one where the gene moves fastest. */
export function groupToReport(run: Run, velocityByGroup: ArrayLike<number>): number {
  const groups = reportableGroups(run);
  const speeds = Array.from(groups, (group) => Math.abs(velocityByGroup[group]) || 0);
  return groups[speeds.indexOf(Math.max(...speeds))];
}

/** Positions among the fitted genes, in blocks, each with its urgency. A slow method gets the picked genes only. */
function blocksOf(run: Run, fitted: Uint32Array, used: Uint8Array): [Uint32Array, number][] {
  const { pick } = run.options;
  const picks = (pick ?? []).flatMap((name) => {
    const position = fitted.indexOf(run.geneNamed(name));
    if (position >= 0 && (used[position] || !traits[geneMethod(run.options)].slow)) return [position];
    // A gene may well drop out of the fit with the groups that express it.
    if (run.isReduced) return [];
    throw new InputError(
      `The picked gene ${listed([name])} was not fitted. \`velosplit gene\` can study it all the same.`,
    );
  });
  if (traits[geneMethod(run.options)].slow)
    return picks.map((position) => [Uint32Array.of(position), priority.intervals]);
  return [1, 0].flatMap((flag) =>
    chunks(
      positionsWhere(used, (value) => value === flag),
      genesPerBootstrap,
    ).map((block): [Uint32Array, number] => [block, flag ? priority.intervals : priority.otherGenes]),
  );
}

/** Bootstraps genes under the first method, the velocity genes first. */
export async function intervalsStage(run: Run, report: Report): Promise<void> {
  const { preprocessed } = await wholeSample(run);
  const { used, gamma } = (await wholeFit(run, geneMethod(run.options))).slopes;
  const blank = intervalFields.map((field) => [field, new Float32Array(used.length).fill(Number.NaN)]);
  const found: Record<(typeof intervalFields)[number], Float32Array> = Object.fromEntries(blank);
  const medianOverUsed = (values: Float32Array): number =>
    run.core.quantile(picked(values, positionsWhere(used, Boolean)), 0.5);
  const soFar = (): Intervals => ({
    ...found,
    design: designOf(run).design,
    medianRelativeWidth: medianOverUsed(gamma.map((slope, at) => (found.gammaHigh[at] - found.gammaLow[at]) / slope)),
    medianSigned: medianOverUsed(found.rising.map((rising, at) => rising + found.falling[at])),
  });
  const record = (share: number): void =>
    report(share, (findings) => {
      findings.intervals = soFar();
    });

  const blocks = blocksOf(run, preprocessed.genes, used);
  // A picked gene is asked for as its study asks, so that the two share one bootstrap.
  const asStudy = traits[geneMethod(run.options)].slow ? { watchedCells: [] } : undefined;
  record(blocks.length === 0 ? 1 : 0);
  await Promise.all(
    blocks.map(async ([positions, order], block) => {
      const genes = {
        genes: positions.map((at) => preprocessed.genes[at]),
        gamma: picked(gamma, positions),
        used: Uint8Array.from(positions, (at) => used[at]),
      };
      const ticks = new Ticks(report, 0.99 / blocks.length);
      const { intervals } = await bootstrap(run, order + block / blocks.length / 4, genes, asStudy, ticks);
      intervals.forEach(({ gamma: slope, velocity, velocitySpread, rising, falling }, at) => {
        const group = groupToReport(run, velocity);
        const { low, high, signKept, failed, isRange } = velocitySpread[group];
        const values = {
          gammaLow: slope.low,
          gammaHigh: slope.high,
          failed,
          isRange: Number(isRange),
          rising,
          falling,
          group,
          velocity: velocity[group],
          velocityLow: low,
          velocityHigh: high,
          signKept,
        };
        for (const field of intervalFields) found[field][positions[at]] = values[field];
      });
      record(1 / blocks.length - ticks.reported);
    }),
  );
}
