import { answerer } from "../pipeline/worker.js";
import type { Files } from "../read/entries.js";
import type { Platform } from "../runtime/pool.js";

/** Runs the pool's tasks where it is called. A lesson's data is so small that starting workers would take longer. */
export function inOneThread(module: WebAssembly.Module, memory: number): Platform {
  return {
    module,
    memory,
    cores: 1,
    spawn(onReply) {
      // A simulation reads no file.
      const answer = answerer(module, {} as Files, onReply);
      return { post: (request) => void Promise.resolve(request).then(answer), terminate() {} };
    },
  };
}
