import { mapNames } from "../analysis/map.js";
import { Dataset } from "../dataset.js";
import { sendable } from "../errors.js";
import type { Platform } from "../pool/pool.js";
import type { Answer, Call, Coordinator, EngineAssets } from "./protocol.js";

function browserPlatform({ module, script, hdf5Url }: EngineAssets): Platform {
  const url = URL.createObjectURL(script);
  return {
    module,
    cores: navigator.hardwareConcurrency,
    spawn(onReply) {
      const worker = new Worker(url, { name: "compute" });
      worker.postMessage(hdf5Url);
      worker.onmessage = ({ data }) => onReply(data);
      worker.onerror = (event) => {
        event.preventDefault();
        onReply({ error: sendable(new Error(`A worker stopped unexpectedly. ${event.message ?? ""}`)) });
      };
      return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
    },
  };
}

/** Owns one data set, so that the page's own thread only draws. */
export function coordinate(send: (answer: Answer) => void): (call: Call) => Promise<void> {
  let data: Dataset;
  const running = new Map<number, AbortController>();

  const methodsFor = (id: number, signal: AbortSignal): Coordinator => ({
    async open(assets, source) {
      data = await Dataset.open(browserPlatform(assets), source);
      const { cells, columns } = data.annotations;
      return {
        cellNames: cells,
        columns: columns.map(({ name, levels }) => ({ name, levels })),
        maps: mapNames(data.annotations),
      };
    },
    analyze: (options) =>
      data.analyze(options, { signal, onUpdate: (results, progress) => send({ id, update: { results, progress } }) }),
    gene: (name, options) => data.gene(name, options, { signal, onUpdate: (update) => send({ id, update }) }),
    portraits: (options) => data.portraits(options),
    packed: async () => data.packed,
  });

  return async (call) => {
    const { id } = call;
    if ("cancel" in call) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const method = methodsFor(id, controller.signal)[call.method] as (...args: unknown[]) => Promise<unknown>;
      send({ id, value: await method(...call.args) });
    } catch (error) {
      send({ id, error: sendable(error) });
    } finally {
      running.delete(id);
    }
  };
}
