// The analysis again on a share of the molecules or of the cells, and where those results point.
import { range } from "../../model/arrays.js";
import type { Method } from "../../model/options.js";
import { asFailure } from "../../pipeline/contenders.js";
import { oneSeed } from "../../pipeline/halves.js";
import type { Run } from "../../pipeline/run.js";
import { testedMethod } from "../../pipeline/signal-test.js";
import { priority } from "../../pipeline/step.js";
import { unseenSpeed } from "../coherence/checks.js";
import { isMostlyUnseen } from "../coherence/words.js";
import type { Forecast, ForecastAxis, ForecastPoint, Outlook } from "./results.js";

const thinnings = 3;
const halvings = [2, 1];
/** The thinnings' random streams start here, far from those of the splits and the refits. */
const firstStream = 2 ** 30;
/** About how many fits a forecast takes, for each method. */
export const forecastFits = 7 * thinnings * (2 + 0.75) + 15;

/** Values for all cells, and then for each group. They are NaN where a thinned sample could not be fitted. */
type Trial = Record<Exclude<keyof ForecastPoint, "share">, number[]>;

function unlessFailed(values: Promise<number[]>): Promise<number[]> {
  return values.catch((error) => asFailure(error) && []);
}

async function coherenceOf(run: Run, name: Method, replicate: number): Promise<number[]> {
  const medians = oneSeed(run, name, replicate).then(({ cell }) => {
    const { median, byGroup } = run.measure(cell);
    return [median, ...byGroup.map((box) => box[2])];
  });
  return unlessFailed(medians);
}

async function trialOf(run: Run, name: Method, replicate: number): Promise<Trial> {
  const ratios = testedMethod(run, name).then(({ signal }) => [signal, ...signal.groups].map(({ ratio }) => ratio));
  const [coherence, restingCoherence, signal] = await Promise.all([
    coherenceOf(run, name, replicate),
    coherenceOf(run.onTwin(0), name, replicate),
    unlessFailed(ratios),
  ]);
  return { coherence, restingCoherence, signal };
}

/** Fewer reads keep each molecule by the toss of a coin. A replicate of half the depth is a half of a split. */
function withFewer(run: Run, what: ForecastAxis | "replicate", times: number, thinning: number): Run {
  const { seed, dispersion } = run.options;
  const stream = firstStream + 8 * thinning;
  const delay = priority.otherGenes + thinning + times / 4;
  if (what === "cells") {
    const drawn = run.core.subsample(run.cells.index.length, { seed, refit: stream, fraction: 0.5 ** times });
    return run.ofSomeCells(drawn, { delay });
  }
  const split = {
    of: run.uncut,
    dispersion: what === "depth" ? "poisson" : dispersion,
    seed,
    replicate: stream,
  } as const;
  return run.with({}, { thinned: { split, times }, delay });
}

export async function forecastOf(run: Run, name: Method, advance: (share: number) => void): Promise<Forecast> {
  const { core, options } = run;
  const splits = range(Math.max(thinnings, options.seeds));
  const along = (axis: ForecastAxis): Promise<Trial[][]> => {
    const counted = (trial: Promise<Trial>) => trial.finally(() => advance(0.24 / thinnings));
    const atShare = (times: number) =>
      Promise.all(range(thinnings).map((at) => counted(trialOf(withFewer(run, axis, times, at), name, at))));
    return Promise.all(halvings.map(atShare));
  };
  const [now, quarters, depth, cells] = await Promise.all([
    Promise.all(range(thinnings).map((at) => trialOf(run, name, at))),
    Promise.all(splits.map((at) => coherenceOf(withFewer(run, "replicate", 1, at), name, at))),
    along("depth"),
    along("cells"),
  ]);
  const halves = await Promise.all(splits.map((at) => coherenceOf(run, name, at)));

  const outlookAt = (place: number): Outlook => {
    const at = (repeats: number[][]): number[] => repeats.map((values) => values[place] ?? Number.NaN);
    const valuesOf = (trials: Trial[], kind: keyof Trial): number[] =>
      at(trials === now && kind === "coherence" ? halves : trials.map((trial) => trial[kind]));
    const pointOf = (share: number, band: (kind: keyof Trial) => ForecastPoint["signal"]): ForecastPoint => ({
      share,
      coherence: band("coherence"),
      restingCoherence: band("restingCoherence"),
      signal: band("signal"),
    });
    const curveOf = ([quarter, half]: Trial[][], ofMolecules: boolean): ForecastPoint[] => [
      ...[quarter, half, now].map((trials, step) =>
        pointOf(2 ** (step - 2), (kind) => core.measured(valuesOf(trials, kind))),
      ),
      pointOf(2, (kind) =>
        kind === "signal"
          ? core.doubledSignal(valuesOf(half, kind), valuesOf(now, kind))
          : core.doubledCoherence(valuesOf(half, kind), valuesOf(now, kind), ofMolecules),
      ),
    ];
    return {
      fullDepthCoherence: core.doubledCoherence(at(quarters), at(halves), true),
      depth: curveOf(depth, true),
      cells: curveOf(cells, false),
    };
  };
  const missesGenes = isMostlyUnseen(await unseenSpeed(run, name));
  return { ...outlookAt(0), missesGenes, groups: run.groups.names.map((_, group) => outlookAt(group + 1)) };
}
