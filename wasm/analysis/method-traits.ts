import type { Method } from "./options.js";

/** What planning needs to know of a method. Results must not depend on the number of workers, so no size here may. */
interface Traits {
  genesPerTask: number;
  /** Of one fit, in units of one preprocessing. */
  cost: number;
  /** Too slow to bootstrap for every gene. */
  slow: boolean;
  hasTime: boolean;
}

const quick = { genesPerTask: 320, cost: 1, slow: false, hasTime: false };

export const traits: Record<Method, Traits> = {
  "steady-state": quick,
  stochastic: quick,
  dynamical: { genesPerTask: 24, cost: 100, slow: true, hasTime: true },
};

/** For work on genes that fits no model. */
export const genesPerPass = quick.genesPerTask;
