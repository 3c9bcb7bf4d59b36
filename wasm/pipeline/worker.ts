import { sendable } from "../model/errors.js";
import type { Files } from "../read/entries.js";
import { type Core, explained, instantiate, type PackedCounts } from "../runtime/core.js";
import type { Reply, TaskProgress, TaskRequest } from "../runtime/pool.js";
import { hostTasks } from "./tasks.js";

const reportMilliseconds = 100;

/** The worker's side of the pool. */
export function answerer(
  module: WebAssembly.Module,
  files: Files,
  send: (reply: Reply) => void,
): (request: TaskRequest) => Promise<void> {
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
      core.onLoss = (loss) => report({ loss });
      const holder = [hostTasks(core, files, counts, report), counts, core].find((own) => own && request.task in own);
      send({ value: await (holder as Record<string, (...args: unknown[]) => unknown>)[request.task](...request.args) });
    } catch (error) {
      send({ error: sendable(explained(core, error)) });
    }
  };
}
