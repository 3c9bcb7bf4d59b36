// Built-in and outside methods behind one interface, for everything that compares them.

import type { Field, Graph, MethodOptions, Velocities } from "../../core/fit.js";
import { InputError, OutOfMemory } from "../../errors.js";
import { oneSeed, type SeedResult, seedKey } from "../coherence.js";
import { wholeField, wholeFit, wholeSample } from "../fit.js";
import { traits } from "../method-traits.js";
import type { Dispersion, Method } from "../options.js";
import type { CellMap } from "../results.js";
import type { Run, Ticks } from "../run.js";
import { twinVelocities } from "../signal/twins.js";
import { inMsUnits } from "../velocities.js";
import type { Failure } from "./results.js";

export interface WholeFit {
  /** In the units of Ms. */
  velocities: Velocities;
  /** The arguments that give its velocity graph and transitions. */
  directed: [velocities: Velocities, neighbours: Graph, method: MethodOptions];
  /** The genes that it was fitted on, used or not. */
  fitted: Uint32Array;
  /** Positions among the analysed cells of those that it has no velocity for. */
  lacking: number[];
}

/** The run says which genes: all, or a subset. */
export interface Contender {
  name: string;
  /** Stands for it, and for all that its fits depend on, in the cache. */
  key(run: Run): unknown;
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
  const [{ preprocessed }, { velocities }] = await Promise.all([wholeSample(run), wholeFit(run, name)]);
  return {
    velocities: inMsUnits(velocities),
    directed: [velocities, preprocessed.neighbours, run.method(name)],
    fitted: preprocessed.genes,
    lacking: [],
  };
}

/** One split is enough only roughly: an abundant gene near the R² cut can move its coherence by 0.2. */
const quickTwinSplits = 3;

export function builtIn(name: Method, dispersion: Dispersion): Contender {
  return {
    name,
    key: (run) => run.method(name),
    cost: (run) => run.cost(name),
    holds: (run, replicate) => run.holds(seedKey(run, dispersion, name, replicate)),
    seed: (run, replicate, ticks) => oneSeed(run, dispersion, name, replicate, ticks),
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
