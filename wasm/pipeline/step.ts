// Steps: the units of work whose results are kept.
import type { Annotations } from "../model/annotations.js";
import type { PerLayer } from "../model/layers.js";
import type { OwnFit } from "../read/own-fit.js";
import type { Cache } from "../runtime/cache.js";
import type { Core, Points } from "../runtime/core.js";
import type { Pool, Urgency } from "../runtime/pool.js";
import type { Ticks } from "../runtime/progress.js";
import type { Input } from "./results.js";
import type { Tasks } from "./tasks.js";

/** What all runs on one data set share. The core here only adds up and summarises; the pool does the work. */
export interface Shared {
  core: Core;
  pool: Pool<Tasks>;
  /** The computer's, in bytes. */
  memory: number;
  cache: Cache;
  input: Input;
  annotations: Annotations;
  depth: PerLayer<Float32Array>;
  reduction?: Points;
  ownFit?: OwnFit;
  /** Measured when first needed. */
  productRate?: number;
  /** How many passed the latest analysis's filter, as a guide to the cost of the next. */
  filteredGenes?: number;
}

/** The order in which work is taken up: what a waiting user wants first. A stage may add a fraction to its own. */
export const priority = {
  request: -1,
  fit: 0,
  signal: 0.6,
  coherence: 1,
  checks: 2,
  lineage: 2.75,
  intervals: 3,
  pseudotime: 4,
  otherGenes: 5,
};

/** Changes when tasks are taken up, and never what they give. */
export interface Pace {
  /** Takes the place of every task's own priority. */
  fixed?: number;
  delay?: number;
  /** A twin's fits and halves wait for those of the data. */
  ofTwin?: boolean;
}

type Call<Name extends keyof Tasks> = [order: number, name: Name, ...args: Parameters<Tasks[Name]>];
type Answer<Name extends keyof Tasks> = Promise<Awaited<ReturnType<Tasks[Name]>>>;

/** The means to compute on one data set. It holds no options, so a step can depend on none that it is not given. */
export class Work {
  readonly core: Core;

  constructor(
    readonly shared: Shared,
    readonly signal: AbortSignal,
    readonly pace: Pace = {},
  ) {
    this.core = shared.core;
  }

  paced(changes: Pace): Work {
    return new Work(this.shared, this.signal, { ...this.pace, ...changes });
  }

  urgency(order: number): Urgency {
    const { fixed, delay = 0, ofTwin } = this.pace;
    const own = ofTwin && order < priority.checks ? order + priority.signal : order;
    return { priority: fixed ?? own + delay, signal: this.signal };
  }

  task<Name extends keyof Tasks>(...[order, name, ...args]: Call<Name>): Answer<Name> {
    return this.shared.pool.run(this.urgency(order), name, ...args);
  }

  /** A step of one task, whose arguments are its inputs. */
  cachedTask<Name extends keyof Tasks>(...call: Call<Name>): Answer<Name> {
    return this.shared.cache.get(call.slice(1), this.signal, () => this.task<Name>(...call));
  }
}

/** How a caller wants a step done. None of it may change the result. */
export interface Pacing {
  order: number;
  ticks?: Ticks;
  /** Whether a sample's preprocessing is worth its room in the cache. */
  keep?: boolean;
}

let steps = 0;

/** Makes a step from a top-level function. Its inputs are plain data, and are the key that its result is kept under. */
export function step<Inputs, Value>(compute: (work: Work, inputs: Inputs, pacing: Pacing) => Promise<Value>) {
  const number = steps++;
  const run = (work: Work, inputs: Inputs, pacing: Pacing = { order: priority.checks }): Promise<Value> =>
    work.shared.cache.get([number, inputs], work.signal, () => compute(work.paced({}), inputs, pacing));
  return Object.assign(run, { isCached: ({ shared }: Work, inputs: Inputs) => shared.cache.has([number, inputs]) });
}
