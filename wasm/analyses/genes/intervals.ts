import { chunks, picked, positionsWhere } from "../../model/arrays.js";
import { InputError, listed } from "../../model/errors.js";
import { geneMethod, traits } from "../../model/method-traits.js";
import { geneNamed } from "../../model/names.js";
import { bootstrap, designOf } from "../../pipeline/bootstrap.js";
import { fastestGenes, wholeFit } from "../../pipeline/fit.js";
import { groupToReport } from "../../pipeline/places.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { priority } from "../../pipeline/step.js";
import type { KeptFit } from "../../runtime/core.js";
import { Ticks } from "../../runtime/progress.js";
import type { Advance } from "../analysis.js";
import { type Intervals, intervalFields } from "./results.js";

const genesPerBootstrap = 48;
/** Cells times genes. Beyond this, the bootstrap of large data would take longer than all else together. */
const mostValues = 25e6;
const fewestGenes = 250;

/** All velocity genes, or on large data the fastest. */
function unaskedGenes({ cells, core }: Run, fit: KeptFit): Uint32Array {
  const { length } = cells.index;
  const most = length > core.largeDataCells ? Math.max(fewestGenes, mostValues / length) : fit.speed.length;
  return fastestGenes(fit, most);
}

/** Positions among the fitted genes, in blocks: the velocity genes and the picked ones, or for a slow method only those. */
function blocksOf(run: Run, fitted: Uint32Array, fit: KeptFit): Uint32Array[] {
  const { used } = fit.slopes;
  const { pick } = run.options;
  const picks = (pick ?? []).flatMap((name) => {
    const position = fitted.indexOf(geneNamed(run.shared.annotations, name));
    if (position >= 0 && (used[position] || !traits[geneMethod(run.options)].slow)) return [position];
    // A gene may well drop out of the fit with the groups that express it.
    if (run.scope.isReduced) return [];
    throw new InputError(
      `The picked gene ${listed([name])} was not fitted. \`velosplit gene\` can study it all the same.`,
    );
  });
  if (traits[geneMethod(run.options)].slow) return picks.map((position) => Uint32Array.of(position));
  const unasked = new Set([...unaskedGenes(run, fit), ...picks]);
  const ofKind = (isUsed: number) => positionsWhere(used, (flag, at) => flag === isUsed && unasked.has(at));
  return [ofKind(1), ofKind(0)].flatMap((positions) => chunks(positions, genesPerBootstrap));
}

/** Bootstraps genes under the model of the gene table. */
export async function intervalsStage(run: Run, advance: Advance): Promise<void> {
  const { preprocessed } = await wholeSample(run);
  const fit = await wholeFit(run, geneMethod(run.options));
  const { used, gamma } = fit.slopes;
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
    advance(share, (findings) => {
      findings.intervals = soFar();
    });

  const blocks = blocksOf(run, preprocessed.genes, fit);
  // A picked gene is asked for as its study asks, so that the two share one bootstrap.
  const asStudy = traits[geneMethod(run.options)].slow ? [] : undefined;
  record(blocks.length === 0 ? 1 : 0);
  await Promise.all(
    blocks.map(async (positions, block) => {
      const genes = {
        genes: positions.map((at) => preprocessed.genes[at]),
        gamma: picked(gamma, positions),
        used: Uint8Array.from(positions, (at) => used[at]),
      };
      const ticks = new Ticks(advance, 0.99 / blocks.length);
      const { intervals } = await bootstrap(
        run,
        genes,
        { order: priority.intervals + block / blocks.length / 4, ticks },
        asStudy,
      );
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
