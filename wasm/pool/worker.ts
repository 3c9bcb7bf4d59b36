import { type Core, explained, instantiate } from "../core/core.js";
import type { PackedCounts } from "../core/counts.js";
import { type SentError, sendable } from "../errors.js";
import type { Files } from "../io/open.js";
import { createTasks, type TaskName } from "./tasks.js";

export interface Request {
  task: TaskName;
  args: unknown[];
  /** Comes once, with the first request after the counts are read. */
  counts?: Uint8Array;
}

export type Reply = { value: unknown } | { error: SentError };

/** The worker's side of the pool: one reply to each request. */
export function answerer(module: WebAssembly.Module, files: Files): (request: Request) => Promise<Reply> {
  let core: Core;
  let counts: PackedCounts;
  return async (request) => {
    try {
      core ??= await instantiate(module);
      if (request.counts) counts = new core.PackedCounts(request.counts);
      const task = createTasks(core, files, () => counts)[request.task] as (...args: unknown[]) => unknown;
      return { value: await task(...request.args) };
    } catch (error) {
      return { error: sendable(explained(core, error)) };
    }
  };
}
