// Built-in and outside methods behind one interface, for everything that compares them.

import { InputError, OutOfMemory } from "../model/errors.js";
import { traits } from "../model/method-traits.js";
import type { Dispersion, Method } from "../model/options.js";
import type { Directed, Field, Velocities } from "../runtime/core.js";
import type { Ticks } from "../runtime/progress.js";
import { wholeDirected, wholeField } from "./fit.js";
import { comparedHalves, halvingOf, oneSeed, type SeedResult } from "./halves.js";
import type { CellMap } from "./results.js";
import { type Run, wholeSample } from "./run.js";
import { twinVelocities } from "./twins.js";
import { inMsUnits } from "./velocities.js";

/** Why one method has no result, while the others may. */
export interface Failure {
  failure: string;
}

export interface WholeFit {
  /** In the units of Ms. */
  velocities: Velocities;
  directed: Directed;
  /** The genes that it was fitted on, used or not. */
  fitted: Uint32Array;
  /** Positions among the analysed cells of those that it has no velocity for. */
  lacking: number[];
}

/** The run says which genes: all, or a subset. */
export interface Contender {
  name: string;
  /** Of one fit, in units of one preprocessing. */
  cost(run: Run): number;
  /** Whether a seed's result is at hand. */
  holds?(run: Run, replicate: number): boolean;
  seed(run: Run, replicate: number, ticks?: Ticks): Promise<SeedResult>;
  /** Nothing if an outside method was not fitted on whole counts. */
  whole(run: Run): Promise<WholeFit | undefined>;
  field(run: Run, map: Promise<CellMap>): Promise<Field | undefined>;
  /** Its fits of the resting twins, in the units of `directed`. Nothing if an outside method has none. */
  twins(run: Run): Promise<Velocities[] | undefined>;
  /** Whether its genes agree on a direction by construction. Of an outside method, only its twins can tell. */
  sharesTime?: boolean;
  /** How many splits of the first twin `seed` is asked for. */
  twinSplits: number;
}

async function builtInFit(run: Run, name: Method): Promise<WholeFit> {
  const [{ preprocessed }, fit] = await Promise.all([wholeSample(run), wholeDirected(run, name)]);
  return {
    velocities: inMsUnits(fit.velocities),
    directed: fit,
    fitted: preprocessed.genes,
    lacking: [],
  };
}

/** One split is enough only roughly: an abundant gene near the R² cut can move its coherence by 0.2. */
const quickTwinSplits = 3;

export function builtIn(name: Method, dispersion?: Dispersion): Contender {
  return {
    name,
    cost: (run) => run.cost(name),
    holds: (run, replicate) =>
      comparedHalves.isCached(run, halvingOf(run, name, replicate, dispersion ?? run.options.dispersion)),
    seed: (run, replicate, ticks) => oneSeed(run, name, replicate, dispersion, ticks),
    whole: (run) => builtInFit(run, name),
    field: (run, map) => wholeField(run, name, map),
    twins: (run) => twinVelocities(run, name),
    sharesTime: traits[name].sharesTime ?? false,
    twinSplits: traits[name].slow ? 1 : quickTwinSplits,
  };
}

/** A file that is not what it should be. Unlike a method's failure on some genes, it ends the analysis. */
export class WrongFit extends InputError {}

/** Whether an error says only that a method could not fit some data, which is a finding. */
export function isFailedFit(error: unknown): error is InputError {
  return error instanceof InputError && !(error instanceof WrongFit || error instanceof OutOfMemory);
}

export function asFailure(error: unknown): Failure {
  if (isFailedFit(error)) return { failure: error.message };
  throw error;
}
