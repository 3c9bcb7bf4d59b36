import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { sendable } from "../../model/errors.js";
import type { Platform, Reply, Thread } from "../../runtime/pool.js";
import { listInputs } from "./inputs.js";
import { memoryLimit } from "./memory-limit.js";

/** The built page, which also holds the core. */
export const pageFolder = new URL("../page/", import.meta.url);

export function readAsset(name: string): Promise<Buffer<ArrayBuffer>> {
  return readFile(new URL(name, pageFolder));
}

function spawn(module: WebAssembly.Module, onReply: (reply: Reply) => void): Thread {
  // Flags meant for the parent, such as --input-type, would stop a worker from starting.
  const worker = new Worker(new URL("worker.js", import.meta.url), { execArgv: [], workerData: module });
  worker.on("message", (reply: Reply) => {
    // An idle worker must not keep the program alive.
    if (!("progress" in reply)) worker.unref();
    onReply(reply);
  });
  worker.on("error", (error) => onReply({ error: sendable(error) }));
  worker.on("exit", () => onReply({ error: sendable(new Error("A worker stopped unexpectedly.")) }));
  return {
    post(request) {
      worker.ref();
      worker.postMessage(request);
    },
    terminate: () => void worker.terminate(),
  };
}

let compiled: Promise<WebAssembly.Module> | undefined;

export async function nodePlatform(): Promise<Platform> {
  compiled ??= readAsset("core.wasm").then(WebAssembly.compile);
  const module = await compiled;
  return {
    module,
    cores: availableParallelism(),
    memory: memoryLimit(),
    spawn: (onReply) => spawn(module, onReply),
    share(bytes) {
      const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
      shared.set(bytes);
      return shared;
    },
    filesAt: (path) => listInputs([path]),
  };
}
