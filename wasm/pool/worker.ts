import { type Core, explained, instantiate } from "../core/core.js";
import type { PackedCounts } from "../core/counts.js";
import { type SentError, sendable } from "../errors.js";
import type { Files } from "../input/entries.js";
import { createTasks, type TaskName, type TaskProgress } from "./tasks.js";

export interface Request {
  task: TaskName;
  args: unknown[];
  /** Comes once, with the first request after the counts are read. */
  counts?: Uint8Array;
}

/** Any number of reports of progress, and then a value or an error. */
export type Reply = { progress: TaskProgress } | { value: unknown } | { error: SentError };

const reportMilliseconds = 100;

/** The worker's side of the pool. */
export function answerer(
  module: WebAssembly.Module,
  files: Files,
  send: (reply: Reply) => void,
): (request: Request) => Promise<void> {
  let core: Core;
  let counts: PackedCounts;
  let reported = 0;
  const report = (progress: TaskProgress): void => {
    if (performance.now() - reported < reportMilliseconds) return;
    reported = performance.now();
    send({ progress });
  };
  return async (request) => {
    try {
      core ??= await instantiate(module);
      if (request.counts) counts = new core.PackedCounts(request.counts);
      const task = createTasks(core, files, () => counts, report)[request.task] as (...args: unknown[]) => unknown;
      send({ value: await task(...request.args) });
    } catch (error) {
      send({ error: sendable(explained(core, error)) });
    }
  };
}
